/** Request ids, tickets, and finding out what became of a commit. */
@NullMarked
package dev.headway.engine.outcome;

import org.jspecify.annotations.NullMarked;
