/**
 * The working parts of one instance, put together. {@code docs/architecture.md} describes them, and
 * numbers the rules that comments here cite.
 */
@NullMarked
package dev.headway.engine;

import org.jspecify.annotations.NullMarked;
