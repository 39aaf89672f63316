/** Delivers the changes in a stream to handlers, and follows its shards (rules 25 to 27). */
@NullMarked
package dev.headway.engine.feed;

import org.jspecify.annotations.NullMarked;
