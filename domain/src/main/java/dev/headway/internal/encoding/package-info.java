/** Binary forms, digests and differences of states, for the domain and its own adapters. */
@NullMarked
package dev.headway.internal.encoding;

import org.jspecify.annotations.NullMarked;
