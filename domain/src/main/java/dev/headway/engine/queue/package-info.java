/** Admission, the queue of each set of records, deadlines, and callers that leave. */
@NullMarked
package dev.headway.engine.queue;

import org.jspecify.annotations.NullMarked;
