/** Headway's types as JSON. */
@NullMarked
package dev.headway.jackson;

import org.jspecify.annotations.NullMarked;
