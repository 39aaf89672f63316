/** The cache of heads, the leases on it, and what a head carries. */
@NullMarked
package dev.headway.engine.heads;

import org.jspecify.annotations.NullMarked;
