package dev.headway.engine.conversations;

import dev.headway.checks.Finding;
import dev.headway.engine.Engine;
import dev.headway.engine.maintenance.Audit;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.time.Timing;
import dev.headway.engine.versions.VersionItems;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.NotFoundException;
import dev.headway.paging.Listing;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One check of one conversation's items against its head and its retention, safe beside its
 * writers.
 */
final class ConversationAudit {
  private final Engine engine;
  private final RecordKey key;
  private final Head head;
  private final Summary summary;
  private final boolean mend;
  private final ReadRate rate;
  private final List<Finding> findings = new ArrayList<>();

  /** The next message down that the ones above name. */
  private StoredMessage.Link expected;

  private long dropped;
  private long gaps;

  ConversationAudit(Engine engine, RecordKey key, Head head, boolean mend, ReadRate rate) {
    this.engine = engine;
    this.key = key;
    this.head = head;
    this.summary = new Summary(head.state());
    this.mend = mend;
    this.rate = rate;
    this.expected = summary.lastMessage();
  }

  static Finding orphaned(RecordKey key) {
    return new Finding(
        key.id(),
        Finding.Problem.ORPHANED,
        "its messages have no head; restore that from a backup, or erase it",
        false);
  }

  /** Returns what is wrong, where a conversation is too old if it is idle since {@code cutoff}. */
  List<Finding> run(Instant cutoff) {
    Erasure erasure = new Erasure(engine);
    if (head.newest() == null) {
      return erasure.hasContent(key) ? List.of(orphaned(key)) : List.of();
    }
    if (head.live().isEmpty()) {
      if (summary.isListed() || erasure.hasContent(key)) {
        note(
            Finding.Problem.LEFTOVER, "its erase was cut short", () -> erasure.purge(List.of(key)));
      }
    } else if (!summary.owner().isEmpty()
        && summary.isIdleSince(cutoff)
        && (!mend || erasure.eraseIfIdle(key, cutoff))) {
      note(Finding.Problem.EXPIRED, "it has been idle beyond the retention", () -> {});
    } else {
      checkHead();
      checkMessages();
      checkArtifacts();
      checkUploads();
    }
    return findings;
  }

  private void checkHead() {
    Timing timing = engine.timing();
    List<Entry> carried = head.entries();
    boolean expired =
        carried.removeIf(
            entry ->
                entry instanceof StoredMessage message && timing.hasExpired(message.expiresAt()));
    carried.removeIf(
        entry -> entry instanceof StoredVersion receipt && timing.hasExpired(receipt.expiresAt()));
    // A store may take every message for missing.
    List<Entry> unwritten =
        new VersionItems(engine, key)
            .missing(carried).stream()
                .filter(
                    entry ->
                        !(entry instanceof StoredMessage message
                            && new MessageItems(engine, key).has(message)))
                .toList();
    rate.count(carried.size(), carried.size());
    if (!unwritten.isEmpty()) {
      note(
          Finding.Problem.UNWRITTEN,
          unwritten.size() + " carried messages, receipts or request ids have no item",
          () -> {
            var unused = engine.history().checkAndWrite(unwritten);
            engine.history().flush(timing.deadline());
          });
    }
    if (expired || !Previews.unexpired(summary, timing).equals(summary)) {
      // Any step leaves those out.
      Change<Effect> step =
          Change.of(
              draft ->
                  draft.live() == null
                      ? new Effect.Keep()
                      : ConversationStep.of(new Summary(draft.live().state()), timing));
      note(
          Finding.Problem.EXPIRED,
          "its head has the text of an expired message",
          () -> engine.run(key, step, timing.deadline()));
    }
  }

  /**
   * Follows the messages' links from the last one down. An item that they pass over has been
   * dropped.
   */
  private void checkMessages() {
    MessageItems items = new MessageItems(engine, key);
    if (summary.highestNumber() > 0) {
      items
          .slices(summary.highestNumber(), 1, Listing.MAX_PAGE_SIZE)
          .forEach(
              slice -> {
                rate.countQuery(slice);
                List<StoredMessage> passedOver = new ArrayList<>(slice);
                passedOver.removeIf(this::follow);
                dropped += passedOver.size();
                if (mend) {
                  items.delete(passedOver);
                }
              });
    }
    followDownTo(0);
    if (dropped > 0) {
      note(Finding.Problem.LEFTOVER, dropped + " dropped messages still have items", () -> {});
    }
    if (gaps > 0) {
      findings.add(
          new Finding(
              key.id(), Finding.Problem.GAP, "messages are missing in " + gaps + " places", false));
    }
  }

  /** Returns whether the item is one of the conversation's messages, as far as can be told. */
  private boolean follow(StoredMessage item) {
    followDownTo(item.number());
    boolean linked = item.number() == expected.number();
    expected = linked ? item.previous() : expected;
    return linked;
  }

  /** Passes the expected messages above that number, which have no items. */
  private void followDownTo(long number) {
    while (expected.number() > number) {
      long missing = expected.number();
      Optional<StoredMessage> carried =
          head.carriedMessages().stream()
              .filter(message -> message.number() == missing)
              .findFirst();
      if (carried.isEmpty()
          && !engine.timing().mayBeDeleted(expected.expiresAt())
          && isLost(missing)) {
        gaps++;
      }
      expected = carried.map(StoredMessage::previous).orElse(new StoredMessage.Link(number, 0));
    }
  }

  /**
   * Returns false if its item was only still to appear, or has been dropped since the head was
   * read.
   */
  private boolean isLost(long number) {
    try {
      var unused =
          new MessageSequence(engine, key, deadline -> engine.head(key, deadline))
              .one(number, engine.timing().deadline());
      return false;
    } catch (DamagedDataException e) {
      return true;
    }
  }

  private void checkArtifacts() {
    ArtifactItems artifacts = new ArtifactItems(engine, key);

    artifacts
        .all()
        .forEach(
            newest -> {
              rate.count(1, ReadRate.units(newest.state()));
              if (artifacts.hasExpired(newest)) {
                note(
                    Finding.Problem.EXPIRED,
                    "an artifact has expired",
                    () -> artifacts.expire(newest.key(), this::unerased));
              } else {
                findings.addAll(
                    Audit.run(
                        artifacts.type(),
                        newest.key(),
                        engine.head(newest.key(), engine.timing().deadline()),
                        mend,
                        rate));
              }
            });
  }

  private Summary unerased(Draft draft) {
    StoredVersion live = draft.live();
    if (live == null) {
      throw new NotFoundException(key + ": it has been erased meanwhile", null);
    }
    return new Summary(live.state());
  }

  /** Where messages are lost, nothing tells which uploads they named. */
  private void checkUploads() {
    if (findings.stream().noneMatch(finding -> finding.problem() == Finding.Problem.GAP)) {
      UploadSweep sweep = new UploadSweep(engine, key, any -> true);
      int count = mend ? sweep.remove() : sweep.find().size();
      if (count > 0) {
        note(
            Finding.Problem.LEFTOVER, count + " uploads belong to no message or version", () -> {});
      }
    }
  }

  private void note(Finding.Problem problem, String detail, Runnable remedy) {
    if (mend) {
      remedy.run();
    }
    findings.add(new Finding(key.id(), problem, detail, mend));
  }
}
