/** What the features, the queues and the commit loop pass to each other. */
@NullMarked
package dev.headway.engine.write;

import org.jspecify.annotations.NullMarked;
