/** The rules for text, numbers and times that the domain and its own adapters share. */
@NullMarked
package dev.headway.internal.scalars;

import org.jspecify.annotations.NullMarked;
