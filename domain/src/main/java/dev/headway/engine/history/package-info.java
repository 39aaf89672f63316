/** Writes and deletes the items of versions and request ids in the background. */
@NullMarked
package dev.headway.engine.history;

import org.jspecify.annotations.NullMarked;
