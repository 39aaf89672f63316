package dev.headway.dynamodb;

import dev.headway.internal.encoding.Delta;
import dev.headway.port.Commit;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRef;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The conditional updates that move a head on. They name only what changes. */
record HeadUpdates(TableLayout layout, SummaryItems summaries) {
  /** Returns the update that counts a claim. Counting up, it never restores an earlier token. */
  static Expression claim() {
    return new Expression()
        .add(Attribute.TURN, Item.number(1))
        .whenAtMost(Attribute.FORMAT, HeadItems.FORMAT);
  }

  /**
   * Returns whether a commit puts its head whole. An erase must remove attributes that it has never
   * seen, and a timeline's head is a copy that keeps nothing of the one before.
   */
  static boolean replaces(Commit commit) {
    return commit.writes()
        && (commit.key().kind() == RecordKey.Kind.TIMELINE
            || life(commit.next()) == StoredVersion.Life.ERASED);
  }

  /** Returns a commit's condition and update, but for a conversation's activity. */
  Expression of(Commit commit) {
    Head next = commit.next();
    boolean foreign = commit.base().token().commitId().equals(HeadItems.FOREIGN);
    Expression update = condition(commit.key(), commit.base(), foreign);
    if (commit.whileIdle()) {
      SummaryItems.whenActivityIs(update, new Summary(commit.base().state()));
    }
    if (!commit.writes()) {
      return update;
    }
    Head base = replaces(commit) ? Head.NONE : commit.base();
    if (foreign || !base.exists()) {
      boolean timeline = commit.key().kind() == RecordKey.Kind.TIMELINE;
      update
          .set(Attribute.KIND, Item.text(HeadItems.KIND))
          .set(Attribute.FORMAT, Item.number(timeline ? 2 : 1));
      if (timeline && next.newest() != null && next.newest().expiresAt() != 0) {
        update.set(layout.ttl(), Item.number(next.newest().expiresAt()));
      }
    }
    if (next.token().turn() != base.token().turn()) {
      update.set(Attribute.TURN, Item.number(next.token().turn()));
    }
    update
        .set(Attribute.LATEST, Item.number(next.latest()))
        .set(Attribute.COMMIT, Item.text(next.token().commitId()));
    if (layout.unpadded()) {
      update
          .set(Attribute.FORMAT, Item.number(2))
          .set(Attribute.UNPADDED, AttributeValue.fromBool(true))
          .set(Attribute.FOREIGN, ForeignVersions.write(next.foreign()));
    }
    update.set(
        Attribute.CARRY,
        layout.unpadded() ? Carry.toText(commit.key(), next) : Carry.toBinary(commit.key(), next));
    boolean takesJournal = !base.token().lastAdd().isEmpty();
    if (takesJournal) {
      Stream.of(Attribute.JOURNAL, Attribute.LAST_ADD, Attribute.BASE_OWNER)
          .forEach(name -> update.set(name, null));
      rebase(update.set(Attribute.FORMAT, Item.number(1)), commit.key(), next);
    }
    if (next.journal().openTurn() != base.journal().openTurn()) {
      update.set(Attribute.OPEN_TURN, Item.number(next.journal().openTurn()));
    }
    if (next.floor() != base.floor()) {
      update.set(Attribute.FLOOR, Item.number(next.floor()));
    }
    if (!next.expiring().equals(base.expiring())) {
      setExpiring(update, next.expiring());
    }
    if (life(next) != life(base)) {
      update.set(
          Attribute.LIFE,
          life(next) == StoredVersion.Life.LIVE ? null : Item.text(life(next).name()));
    }
    if (commit.key().kind() == RecordKey.Kind.CONVERSATION) {
      summaries.update(update, commit.key(), base, next, foreign);
      if (!layout.unpadded() && SummaryItems.format(next) != SummaryItems.format(base)) {
        update.set(Attribute.FORMAT, Item.number(SummaryItems.format(next)));
      }
    } else {
      updateState(update, base.state(), next.state());
      updateIndexKeys(update, base.indexed(), next.indexed());
    }
    return update;
  }

  /**
   * Sets all that is stored for the journal's base. Adds leave it behind and trims move it, so what
   * is stored is not known.
   */
  void rebase(Expression update, RecordKey key, Head base) {
    update
        .set(Attribute.CARRY, Carry.toBinary(key, base))
        .set(Attribute.SCALE, Scales.describe(base.state()));
    if (base.floor() > 1) {
      update.set(Attribute.FLOOR, Item.number(base.floor()));
    }
    if (!base.expiring().equals(Head.Expiring.NONE)) {
      setExpiring(update, base.expiring());
    }
  }

  /** Requires the head to have been claimed that often. */
  static Expression inTurn(Expression condition, long turn) {
    return condition.whenEqual(Attribute.TURN, turn == 0 ? null : Item.number(turn));
  }

  private static void setExpiring(Expression update, Head.Expiring range) {
    update
        .set(Attribute.EXPIRING_FROM, Item.number(range.first()))
        .set(
            Attribute.EXPIRING_TO,
            range.last() == Long.MAX_VALUE ? null : Item.number(range.last()));
  }

  private Expression condition(RecordKey key, Head base, boolean foreign) {
    Expression condition = new Expression();
    Head.Token token = base.token();
    if (!base.exists()) {
      return condition.whenAbsent(layout.partitionKey());
    }
    if (foreign && key.kind() == RecordKey.Kind.CONVERSATION) {
      condition.whenPresent(layout.partitionKey());
    } else {
      condition.whenEqual(Attribute.LATEST, Item.number(token.latest()));
    }
    // Any add since a commit moves the number, so a token without an add needs no further clause.
    if (!token.lastAdd().isEmpty()) {
      condition.whenEqual(Attribute.LAST_ADD, Item.text(token.lastAdd()));
    }
    return inTurn(
        condition.whenEqual(Attribute.COMMIT, foreign ? null : Item.text(token.commitId())),
        token.turn());
  }

  private static void updateState(Expression update, Attributes before, Attributes after) {
    Delta delta = Delta.between(before, after);
    delta.set().forEach((name, value) -> update.set(name, Values.toSdk(value.normalised())));
    delta.removed().forEach(name -> update.set(name, null));
    if (before.hasScale() || after.hasScale()) {
      update.set(Attribute.SCALE, Scales.describe(after));
    }
  }

  /** All keys are set on every write, so that one which other code has changed does not stay so. */
  private static void updateIndexKeys(
      Expression update, List<IndexEntry> before, List<IndexEntry> after) {
    before.forEach(
        entry ->
            update
                .set(entry.index().partitionAttribute(), null)
                .set(entry.index().sortAttribute(), null));
    List<AttributeValue> listed = new ArrayList<>();
    for (IndexEntry entry : after) {
      IndexRef index = entry.index();
      if (!entry.partition().isEmpty() && !entry.sort().isEmpty()) {
        update
            .set(index.partitionAttribute(), Item.text(entry.partition()))
            .set(index.sortAttribute(), Item.text(entry.sort()));
        Stream.of(index.name(), index.partitionAttribute(), index.sortAttribute())
            .map(Item::text)
            .forEach(listed::add);
      }
    }
    if (!before.isEmpty() || !after.isEmpty()) {
      update.set(Attribute.DERIVED, listed.isEmpty() ? null : AttributeValue.fromL(listed));
    }
  }

  private static StoredVersion.Life life(Head head) {
    return head.newest() == null ? StoredVersion.Life.LIVE : head.newest().life();
  }
}
