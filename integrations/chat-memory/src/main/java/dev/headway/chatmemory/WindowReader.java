package dev.headway.chatmemory;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.Messages;
import dev.headway.conversations.Posted;
import dev.headway.conversations.Snapshot;
import dev.headway.paging.Listing;
import dev.headway.paging.Page;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a window. Its mark names the messages; what was posted or dropped behind the mark's back is
 * put right by adding the end of the transcript again.
 */
record WindowReader<M>(Framework<M> framework) {
  /** Reading so many messages in between is cheaper than another request. */
  private static final int MAX_GAP = 8;

  /** What lies further back than so many windows has no bearing on eviction in practice. */
  private static final int REPLAYED_WINDOWS = 4;

  /**
   * The end of a transcript.
   *
   * @param marked the mark still holds for the messages up to this one
   * @param messages those to add to them, oldest first
   */
  private record Tail<M>(long marked, List<Posted<M>> messages) {}

  /** Reads. A {@code repeated} system message that the mark names takes no request. */
  Window<M> read(Snapshot<M> snapshot, @Nullable M repeated) {
    Conversation conversation = snapshot.conversation();
    WindowMark mark = WindowMark.of(conversation);
    long last = conversation.messageCount();
    Tail<M> tail =
        last == mark.last()
            ? new Tail<>(last, List.of())
            : tail(snapshot.messages().before(last + 1), mark);

    List<Long> numbers = mark.numbers().stream().filter(number -> number <= tail.marked).toList();
    Map<Long, Numbered<M>> found = new HashMap<>();
    if (repeated != null && mark.hasSystem(framework, repeated, snapshot)) {
      found.put(mark.system(), new Numbered<>(mark.system(), repeated, true));
    }
    load(snapshot.messages(), numbers, found);
    List<Numbered<M>> window = numbers.stream().map(found::get).filter(Objects::nonNull).toList();
    boolean whole = tail.marked == mark.last() && window.size() == numbers.size();

    for (Posted<M> posted : tail.messages) {
      List<Numbered<M>> added = Numbered.of(posted).stream().toList();
      whole &= !added.isEmpty();
      window =
          Numbered.find(
              framework.add(Numbered.messages(window), Numbered.messages(added)), window, added);
    }
    if (!whole) {
      boolean underWay =
          last >= mark.last() && window.stream().anyMatch(each -> each.number() == last);
      window = ToolExchanges.complete(framework, window, underWay);
    }
    return new Window<>(
        conversation.id(),
        !conversation.title().isEmpty(),
        last,
        snapshot.lastChange().orElse(-1),
        mark,
        window);
  }

  /** Adds those of the numbers that {@code found} lacks, with a query for each run of them. */
  private void load(Messages<M> messages, List<Long> numbers, Map<Long, Numbered<M>> found) {
    List<Long> wanted =
        numbers.stream().filter(number -> !found.containsKey(number)).sorted().toList();
    int first = 0;
    for (int i = 0; i < wanted.size(); i++) {
      if (i + 1 == wanted.size() || wanted.get(i + 1) - wanted.get(i) > MAX_GAP) {
        messages.after(wanted.get(first) - 1).before(wanted.get(i) + 1).stream()
            .flatMap(posted -> Numbered.of(posted).stream())
            .forEach(each -> found.putIfAbsent(each.number(), each));
        first = i + 1;
      }
    }
  }

  /**
   * Reads back to the mark's last message. If that was dropped, it reads enough to bring evicted
   * messages back, but none that a replacement of the window has taken out.
   */
  private Tail<M> tail(Messages<M> messages, WindowMark mark) {
    long limit = (long) REPLAYED_WINDOWS * framework.maxMessages();
    int pageSize = (int) Math.min(limit + 1, Listing.MAX_PAGE_SIZE);
    Deque<Posted<M>> tail = new ArrayDeque<>();
    boolean hasSystem = false;
    String cursor = null;
    do {
      Page<Posted<M>> page = messages.newestFirst().page(pageSize, cursor);
      for (Posted<M> posted : page.items()) {
        long number = posted.number();
        // A system message is never evicted, so one that the mark cannot name is searched for.
        boolean seeksSystem = !hasSystem && (number > mark.last() || number < mark.system());
        if (number == mark.last()
            || number == mark.replaced()
            || (tail.size() >= limit && !seeksSystem)) {
          return new Tail<>(number, List.copyOf(tail));
        }
        boolean isSystem =
            posted.message().map(framework::role).equals(Optional.of(Framework.Role.SYSTEM));
        if (tail.size() < limit || isSystem) {
          tail.addFirst(posted);
        }
        hasSystem |= isSystem;
      }
      cursor = page.cursor().orElse(null);
    } while (cursor != null);
    return new Tail<>(0, List.copyOf(tail));
  }
}
