package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Timing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One run that erases all of an owner's conversations. It reads the owner's lists again and again,
 * until they have stayed empty for a moment.
 */
final class OwnerErasure {
  private static final String SUBJECT = "erasing an owner's conversations";

  private final Owner owner;
  private final Engine engine;
  private final ListCopies lists;
  private final Set<RecordKey> done = new HashSet<>();
  private long erased;

  OwnerErasure(Owner owner) {
    this.owner = owner;
    this.engine = owner.engine();
    this.lists = new ListCopies(owner);
  }

  /** Returns how many it has erased. */
  long run() {
    Timing timing = engine.timing();
    engine.checkOutsideFunctions("eraseAll");
    engine.writes().checkOpen(SUBJECT);
    Timing.finish(
        SUBJECT,
        "",
        () -> {
          var unused = eraseListed();
          // A conversation that is new, or moving from one list to another, may be in none.
          do {
            timing.sleep(SUBJECT, HistoryWriter.LATE_AFTER.toNanos());
          } while (eraseUntilNoneIsListed());
        });
    return erased;
  }

  /** Returns whether there was any more to erase. */
  private boolean eraseUntilNoneIsListed() {
    int before = done.size();
    engine
        .timing()
        .awaitIndex(
            SUBJECT, engine.timing().deadline(), () -> eraseListed() && done.size() == before);
    return done.size() > before;
  }

  /** Erases what the lists show, and returns whether they showed anything. */
  private boolean eraseListed() {
    List<ConversationGroup> groups = new ArrayList<>();
    groups.add(new ConversationGroup.OfOwner(owner.erasedName(), Summary.Status.DELETED));
    Stream.of(Summary.Status.values())
        .forEach(status -> groups.add(new ConversationGroup.OfOwner(owner.name(), status)));
    boolean any = false;
    for (ConversationGroup group : groups) {
      Attributes after = null;
      do {
        Slice<ListedConversation, Attributes> slice = lists.slice(group, after, Sizes.READ_BATCH);
        any |= erase(slice.items().stream().map(ListedConversation::key).toList());
        after = slice.resume();
      } while (after != null);
    }
    return any;
  }

  /** Returns whether any of them is the owner's. */
  private boolean erase(List<RecordKey> listed) {
    Map<RecordKey, Summary> due = new LinkedHashMap<>();
    engine
        .heads(
            listed.stream().filter(key -> !done.contains(key)).toList(), engine.timing().deadline())
        .forEach((key, head) -> due.put(key, new Summary(head.state())));
    due.values().removeIf(summary -> !owner.owns(summary));
    if (!due.isEmpty()) {
      new Erasure(engine).eraseAll(owner, List.copyOf(due.keySet()));
      due.forEach(
          (key, last) -> lists.awaitShard(key, last, copy -> true, engine.timing().deadline()));
      done.addAll(due.keySet());
      erased += due.values().stream().filter(Summary::isListed).count();
    }
    return listed.stream().anyMatch(done::contains);
  }
}
