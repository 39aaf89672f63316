/**
 * When to wait, and for how long: back-off, turns, the delay that fills a batch, and whether to
 * read first.
 */
@NullMarked
package dev.headway.engine.pacing;

import org.jspecify.annotations.NullMarked;
