/** The library's own threads. */
@NullMarked
package dev.headway.engine.threads;

import org.jspecify.annotations.NullMarked;
