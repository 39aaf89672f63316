/** The stored form of a write's author, reason and change. */
@NullMarked
package dev.headway.engine.notes;

import org.jspecify.annotations.NullMarked;
