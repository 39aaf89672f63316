package dev.headway.conversations;

import java.time.Instant;
import java.util.Optional;

/**
 * A message in its conversation.
 *
 * @param number from 1, and never reused. Numbers have gaps only where messages were dropped or
 *     have expired
 * @param time when it was posted, by the poster's clock; or the time that it was imported with
 * @param revision 1 when posted, and one more with each edit, and when its stream finishes or is
 *     taken over
 * @param message empty once it is erased
 * @param finished false while it is being streamed, and for good if that stream broke off
 * @param replay whether a write found its request id used, and returns that message as it is now.
 *     One that has been dropped or has expired since then has revision 0, the epoch as its time,
 *     and no content
 * @param <M> the message's type
 */
public record Posted<M>(
    long number,
    Instant time,
    long revision,
    Optional<M> message,
    boolean finished,
    boolean replay) {}
