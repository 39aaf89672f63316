package dev.headway.engine.conversations;

import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.Posted;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One poll of a conversation's messages. Its cursor holds the last commit and number that it saw,
 * and the unfinished messages that it follows.
 */
final class MessagePoll<M> {
  private static final int MAX_MESSAGES = 100;

  /**
   * A stream may have broken off for good, so only the newest are followed, and only for a time
   * after they last grew. Their finish is an edit like any other.
   */
  private static final int MAX_FOLLOWED = 8;

  private static final Duration FOLLOWED_FOR = Duration.ofHours(1);

  private final MessageContent<M> content;
  private final MessageSequence sequence;
  private final Head head;
  private final Span span;
  private final Deadline deadline;
  private final PageLimit limit = new PageLimit(MAX_MESSAGES);
  private final List<Posted<M>> found = new ArrayList<>();

  /**
   * An unfinished message.
   *
   * @param checkpoint the last that was given of it
   * @param until the epoch second from which it counts as broken off
   */
  private record Followed(long checkpoint, long until) {}

  private final NavigableMap<Long, Followed> followed = new TreeMap<>();

  MessagePoll(MessageContent<M> content, RecordKey key, Head head, Span span, Deadline deadline) {
    this.content = content;
    this.sequence = content.owner().messages(key);
    this.head = head;
    this.span = span.descending(false);
    this.deadline = deadline;
  }

  /** Polls from a position, which is null at first, and seals the next one for that scope. */
  MessageChanges<M> run(String scope, @Nullable Attributes position) {
    long start = span.low() - 1;
    long keepThrough = position == null ? start : Math.max(start, position.number("n"));
    NavigableSet<Long> edited = new TreeSet<>();
    if (position != null) {
      Attributes unfinished = position.get("u", Attributes.class);
      for (String number : unfinished.toMap().keySet()) {
        Attributes each = unfinished.get(number, Attributes.class);
        followed.put(Long.valueOf(number), new Followed(each.number("c"), each.number("t")));
      }
      // Where changes are no longer known, any message may have changed.
      List<ChangeLog.Changed> changes =
          ChangeLog.of(new Summary(head.state()), head.latest())
              .after(position.number("c"))
              .orElse(List.of(new ChangeLog.Changed(0, start, 0)));
      for (ChangeLog.Changed change : changes) {
        keepThrough = change.drops() ? Math.min(keepThrough, change.number()) : keepThrough;
        if (!change.drops()) {
          edited.add(change.number());
        }
      }
    }
    trimFollowed();
    keepThrough = addChanged(edited, keepThrough);
    followed.tailMap(keepThrough, false).clear();
    Span rest =
        addNew(span.within(Math.max(start, keepThrough) + 1, new Summary(head.state()).messages()));
    trimFollowed();
    Attributes.Builder unfinished = Attributes.builder(followed.size());
    followed.forEach(
        (number, each) ->
            unfinished.put(
                number.toString(),
                Attributes.builder(2).put("c", each.checkpoint).put("t", each.until).build()));
    Attributes next =
        Attributes.builder(3)
            .put("c", head.latest())
            .put("n", rest.low() - 1)
            .put("u", unfinished.build())
            .build();
    return new MessageChanges<>(keepThrough, found, OpaqueText.seal(scope, next), !rest.isEmpty());
  }

  /**
   * Adds the earlier messages that have changed. Returns the number to keep through, which is lower
   * if they do not all fit.
   */
  private long addChanged(Set<Long> edited, long keepThrough) {
    NavigableSet<Long> numbers = new TreeSet<>(edited);
    numbers.addAll(followed.keySet());
    for (long number : numbers.headSet(keepThrough, true)) {
      Followed before = followed.remove(number);
      StoredMessage message =
          span.contains(number) ? sequence.from(head).one(number, deadline).orElse(null) : null;
      if (message != null
          && !edited.contains(number)
          && before != null
          && before.checkpoint == message.checkpoint()) {
        follow(message, before.until);
      } else if (message != null && !add(message, true)) {
        return number - 1;
      }
    }
    return keepThrough;
  }

  /** Adds the first messages of a span, and returns the rest of it. */
  private Span addNew(Span wanted) {
    if (wanted.isEmpty() || limit.items() <= 0) {
      return wanted;
    }
    Slice<StoredMessage, Span> slice = sequence.from(head).read(wanted, limit.items(), deadline);
    for (StoredMessage message : slice.items()) {
      if (!add(message, message.revision() > 1)) {
        return wanted.within(message.number(), wanted.high());
      }
    }
    return slice.resume() == null ? wanted.skip(wanted.size()) : slice.resume();
  }

  /**
   * Returns whether it fits. Unless it {@code mayBeRecent}, its own time tells when it last grew.
   */
  private boolean add(StoredMessage message, boolean mayBeRecent) {
    boolean fits = limit.take(content.largeBytes(message));
    if (fits) {
      content.load(message, deadline).ifPresent(found::add);
      follow(
          message,
          (mayBeRecent ? timing().now() : message.time()).plus(FOLLOWED_FOR).getEpochSecond());
    }
    return fits;
  }

  private void follow(StoredMessage message, long until) {
    if (!message.isFinished() && !timing().hasExpired(until)) {
      followed.put(message.number(), new Followed(message.checkpoint(), until));
    }
  }

  private Timing timing() {
    return content.owner().engine().timing();
  }

  private void trimFollowed() {
    while (followed.size() > MAX_FOLLOWED) {
      followed.pollFirstEntry();
    }
  }
}
