/** Messages and artifacts that are too large for one item, and writes that need slow work first. */
@NullMarked
package dev.headway.engine.content;

import org.jspecify.annotations.NullMarked;
