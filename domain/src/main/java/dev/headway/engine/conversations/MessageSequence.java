package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Parts;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.paging.Sequence;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.port.DroppedMessages;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One read of a conversation's messages: from their items and from what the head carries, less
 * those that were dropped or have expired. Each message names the one before it, which tells a gap
 * that has a reason from damage.
 */
final class MessageSequence extends Sequence<StoredMessage> {
  private final Engine engine;
  private final RecordKey key;
  private final Function<Deadline, Head> heads;

  /** The last slice that was read. */
  private final NavigableMap<Long, StoredMessage> seen = new TreeMap<>();

  private Head head = Head.NONE;
  private DroppedMessages dropped = DroppedMessages.of(null);
  private boolean headIsGiven;

  /** Creates the sequence. {@code heads} reads the head, and throws if the caller may not. */
  MessageSequence(Engine engine, RecordKey key, Function<Deadline, Head> heads) {
    super(engine.timing(), "message");
    this.engine = engine;
    this.key = key;
    this.heads = heads;
  }

  /**
   * Makes the next read start from a head that has just been read. It reads another only if it
   * meets a gap.
   */
  MessageSequence from(Head given) {
    use(given);
    headIsGiven = true;
    return this;
  }

  /**
   * Makes one attempt to get a message that the given head has reached; empty if it is not to be
   * seen, or not at its last revision.
   *
   * @throws StoreUnavailableException if the attempt fails
   */
  Optional<StoredMessage> tryOnce(long number, Duration timeout) {
    Optional<StoredMessage> carried =
        head.carriedMessages().stream().filter(message -> message.number() == number).findFirst();
    return items(number, number, 1, timeout).items().stream()
        .findFirst()
        .map(item -> choose(carried.orElse(item), item))
        .or(() -> carried);
  }

  /**
   * Tells the instance what this read has seen, so that a post which follows needs no read of its
   * own.
   */
  void remember() {
    List<Entry> stored =
        head.carriedMessages().stream()
            .filter(
                carried ->
                    seen.containsKey(carried.number())
                        && !carried.isNotOwnedBy(seen.get(carried.number()).commitId()))
            .<Entry>map(carried -> carried)
            .toList();
    engine.cache().offer(key, head, stored, engine.timing().scheduler().nanoTime());
  }

  /**
   * Returns the message with its content in place of a manifest. If that has been replaced or
   * removed, it is read again.
   */
  Optional<StoredMessage> whole(StoredMessage stored, Deadline deadline) {
    Manifest manifest = Manifest.of(stored).orElse(null);
    if (manifest == null) {
      return Optional.of(stored);
    }
    Optional<Attributes> content = new Parts(engine).read(manifest, deadline);
    if (content.isPresent()) {
      return Optional.of(stored.withContent(content.get()));
    }
    Optional<StoredMessage> now = one(stored.number(), deadline);
    if (now.equals(Optional.of(stored))) {
      throw Parts.missing(manifest);
    }
    return now.flatMap(later -> whole(later, deadline));
  }

  @Override
  protected Object subject() {
    return key;
  }

  @Override
  protected Head head(Deadline deadline) {
    if (!headIsGiven) {
      use(heads.apply(deadline));
    }
    headIsGiven = false;
    return head;
  }

  @Override
  protected Span shown(Head shown) {
    return Span.ALL.within(
        dropped.around(1).map(Head.Range::last).orElse(0L) + 1,
        new Summary(shown.state()).messages());
  }

  /** A finished message on the head is as its item would be, since an edit takes it off. */
  @Override
  protected Slice<StoredMessage, Long> items(long first, long last, int limit, Duration timeout) {
    Span asked = new Span(Math.min(first, last), Math.max(first, last), false);
    if (head.carriedMessages().stream()
            .filter(message -> message.isFinished() && asked.contains(message.number()))
            .count()
        == asked.size()) {
      return new Slice<>(List.of(), null);
    }
    Slice<StoredMessage, Long> slice =
        engine.conversations().messages(key, first, last, limit, timeout);
    ChangeLog log = ChangeLog.of(new Summary(head.state()), head.latest());
    seen.clear();
    slice.items().forEach(item -> seen.put(item.number(), item));
    return new Slice<>(
        slice.items().stream().filter(item -> !log.outdates(item)).toList(), slice.resume());
  }

  @Override
  protected long number(StoredMessage message) {
    return message.number();
  }

  @Override
  protected long below(StoredMessage message) {
    return message.previous().number();
  }

  @Override
  protected List<StoredMessage> onHead(Head shown) {
    return shown.carriedMessages();
  }

  @Override
  protected StoredMessage choose(StoredMessage held, StoredMessage item) {
    return held.isNotOwnedBy(item.commitId()) ? held : item;
  }

  @Override
  protected boolean isKept(Head shown, StoredMessage message) {
    Map.Entry<Long, StoredMessage> next = seen.higherEntry(message.number());
    return !dropped.contains(message.number())
        && !engine.timing().hasExpired(message.expiresAt())
        && (next == null || next.getValue().previous().number() >= message.number());
  }

  /** The next message above a gap names the last one below it, unless that is missing. */
  @Override
  protected boolean mayLack(Head shown, Span gap, Deadline deadline) {
    if (dropped.around(gap.low()).filter(range -> range.last() >= gap.high()).isPresent()) {
      return true;
    }
    Summary summary = new Summary(shown.state());
    StoredMessage.Link link =
        linkAbove(gap, Stream.concat(seen.values().stream(), shown.carriedMessages().stream()))
            .orElse(summary.lastMessage());
    if (link.number() > gap.high()) {
      long highest = link.number();
      Stream<StoredMessage> above =
          Pager.all(
              (@Nullable Long from) ->
                  engine.request(
                      key,
                      deadline,
                      timeout ->
                          engine
                              .conversations()
                              .messages(
                                  key, from == null ? gap.high() + 1 : from, highest, 1, timeout)));
      link =
          linkAbove(gap, above.filter(message -> !dropped.contains(message.number())).limit(1))
              .orElse(link);
    }
    return link.number() < gap.low() || engine.timing().mayBeDeleted(link.expiresAt());
  }

  private Optional<StoredMessage.Link> linkAbove(Span gap, Stream<StoredMessage> messages) {
    return messages
        .filter(message -> message.number() > gap.high() && !dropped.contains(message.number()))
        .min(Comparator.comparingLong(StoredMessage::number))
        .map(StoredMessage::previous);
  }

  private void use(Head read) {
    head = read;
    dropped = new Summary(read.state()).dropped();
    seen.clear();
  }
}
