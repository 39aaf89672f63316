package dev.headway.engine.conversations;

import dev.headway.engine.paging.Sequence;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import java.time.Duration;
import java.util.Optional;

/** One conversation's messages, behind its owner's check. */
final class MessageSequence extends Sequence<StoredMessage> {
  private final Owner owner;
  private final RecordKey key;

  MessageSequence(Owner owner, RecordKey key) {
    super(owner.engine().timing(), "message");
    this.owner = owner;
    this.key = key;
  }

  /** Makes one attempt to read a message; empty if that fails or does not show it. */
  Optional<StoredMessage> tryOnce(long number, Duration timeout) {
    try {
      return items(number, number, 1, timeout).items().stream().findFirst();
    } catch (StoreUnavailableException e) {
      owner.engine().timing().events().retried(e);
      return Optional.empty();
    }
  }

  /** Reads a message that the head is known to have reached, without reading the head. */
  StoredMessage existing(long number, Deadline deadline) {
    Timing timing = owner.engine().timing();
    return new BriefWait(timing, deadline)
        .find(
            key,
            () ->
                timing
                    .retry(key, deadline, timeout -> items(number, number, 1, timeout))
                    .items()
                    .stream()
                    .findFirst())
        .orElseThrow(() -> missing(number));
  }

  @Override
  protected Object subject() {
    return key;
  }

  @Override
  protected Head head(Deadline deadline) {
    return owner.head(key, deadline);
  }

  @Override
  protected Span shown(Head head) {
    return Span.ALL.within(1, new Summary(head.state()).messages());
  }

  @Override
  protected Slice<StoredMessage, Long> items(long first, long last, int limit, Duration timeout) {
    return owner.engine().conversations().messages(key, first, last, limit, timeout);
  }

  @Override
  protected long number(StoredMessage message) {
    return message.number();
  }
}
