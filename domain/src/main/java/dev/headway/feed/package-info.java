/** The change feed: subscriptions to typed changes, and the follower that runs them. */
@NullMarked
package dev.headway.feed;

import org.jspecify.annotations.NullMarked;
