/** Sizes, and the limits on them. */
@NullMarked
package dev.headway.engine.sizes;

import org.jspecify.annotations.NullMarked;
