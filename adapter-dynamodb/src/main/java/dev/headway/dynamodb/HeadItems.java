package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Addition;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRef;
import dev.headway.port.Journal;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads a head from its item, whether the library or other code wrote it last. */
record HeadItems(TableLayout layout, SummaryItems summaries) {
  /** The highest format that this release reads. */
  static final int FORMAT = 2;

  static final String KIND = "head";

  /** Stands in a token for the commit id that other code's head lacks. */
  static final String FOREIGN = "-";

  /** Returns the head in {@code item}; {@link Head#NONE} if that is empty. */
  Head read(RecordKey key, Map<String, AttributeValue> item) {
    return item.isEmpty() ? Head.NONE : Item.parse(key, "its head", () -> withJournal(key, item));
  }

  /**
   * The item has the newest version's number and state, and all else for the journal's base (rule
   * 20).
   */
  private Head withJournal(RecordKey key, Map<String, AttributeValue> item) {
    List<Addition> additions =
        Item.number(item, Attribute.FORMAT, 0) > FORMAT ? List.of() : JournalElements.read(item);
    if (additions.isEmpty()) {
      return parse(key, item);
    }
    Map<String, AttributeValue> base = new HashMap<>(item);
    base.put(
        Attribute.LATEST,
        Item.number(
            Item.number(item, Attribute.LATEST)
                - additions.stream().mapToLong(addition -> addition.parts().size()).sum()));
    Addition.totals(additions)
        .forEach(
            (name, total) ->
                base.computeIfPresent(
                    name,
                    (any, now) ->
                        now.n() == null
                            ? now
                            : AttributeValue.fromN(
                                new BigDecimal(now.n()).subtract(total).toString())));
    Head head = parse(key, base);
    return head.after(additions, head.journal().openTurn());
  }

  private Head parse(RecordKey key, Map<String, AttributeValue> item) {
    boolean conversation = key.kind() == RecordKey.Kind.CONVERSATION;
    boolean foreign = !item.containsKey(Attribute.COMMIT);
    checkLayout(key, item, foreign);
    long latest = foreign && conversation ? 0 : Item.number(item, Attribute.LATEST);
    Head.Token token =
        new Head.Token(
            latest,
            Item.text(item, Attribute.COMMIT, FOREIGN),
            Item.number(item, Attribute.TURN, 0));
    List<IndexEntry> indexed = indexed(item);
    Attributes state =
        conversation
            ? summaries.read(key, item).state()
            : Scales.fromItem(item, name -> layout.reserves(name) || isDerived(name, indexed));
    Carry carry =
        foreign ? new Carry(null, List.of(), List.of(), List.of()) : Carry.read(key, item, state);
    long ours = carry.newest() == null ? 0 : carry.newest().number();
    // A fence on other code's version stores that version's stamp, which has no owner.
    long stamped =
        carry.newest() != null
                && carry.newest().commitId().isEmpty()
                && Item.number(item, Attribute.FORMAT) == 1
            ? 0
            : ours;
    if (latest != ours || (foreign && conversation)) {
      // Other code wrote this version, and may not have got as far as its item.
      StoredVersion newest = new StoredVersion(key, latest, Instant.EPOCH, "", state);
      Stream<StoredVersion> earlier =
          carry.carried().stream()
              .filter(version -> Carry.isWhole(item) && version.number() < latest);
      carry =
          new Carry(
              newest,
              conversation ? List.of() : Stream.concat(earlier, Stream.of(newest)).toList(),
              carry.carriedMarkers(),
              carry.carriedMessages());
    }
    return new Head(
        token,
        carry.newest(),
        Item.number(item, Attribute.FLOOR, 1),
        item.containsKey(Attribute.EXPIRING_FROM)
            ? new Head.Expiring(
                Item.number(item, Attribute.EXPIRING_FROM),
                Item.number(item, Attribute.EXPIRING_TO, Long.MAX_VALUE))
            : Head.Expiring.NONE,
        indexed,
        carry.carried(),
        carry.carriedMarkers(),
        carry.carriedMessages(),
        layout.unpadded() ? ForeignVersions.read(item, stamped, latest) : List.of(),
        item.containsKey(Attribute.OPEN_TURN)
            ? new Journal(
                List.of(),
                Item.text(item, Attribute.BASE_OWNER, ""),
                Item.number(item, Attribute.OPEN_TURN))
            : Journal.NONE);
  }

  /** Returns the head's list of its index keys: each index's name and its two attributes. */
  private static List<IndexEntry> indexed(Map<String, AttributeValue> item) {
    AttributeValue listed = item.get(Attribute.DERIVED);
    List<IndexEntry> entries = new ArrayList<>();
    for (int i = 0; listed != null && i < listed.l().size(); i += 3) {
      IndexRef index =
          new IndexRef(listed.l().get(i).s(), listed.l().get(i + 1).s(), listed.l().get(i + 2).s());
      entries.add(
          new IndexEntry(
              index,
              Item.text(item, index.partitionAttribute(), ""),
              Item.text(item, index.sortAttribute(), "")));
    }
    return entries;
  }

  private static boolean isDerived(String name, List<IndexEntry> indexed) {
    return indexed.stream()
        .anyMatch(
            entry ->
                name.equals(entry.index().partitionAttribute())
                    || name.equals(entry.index().sortAttribute()));
  }

  private void checkLayout(RecordKey key, Map<String, AttributeValue> item, boolean foreign) {
    long format = Item.number(item, Attribute.FORMAT, 0);
    String problem = null;
    if (format > FORMAT) {
      problem =
          "its head has stored format "
              + format
              + ", and this release knows "
              + FORMAT
              + "; upgrade the library";
    } else if (foreign
        && key.kind() != RecordKey.Kind.CONVERSATION
        && (key.kind() != RecordKey.Kind.RECORD || !item.containsKey(Attribute.LATEST))) {
      problem = "other code wrote the item where its head belongs; use another type name or prefix";
    } else if (key.kind() == RecordKey.Kind.RECORD
        && layout.unpadded() != (foreign || item.containsKey(Attribute.UNPADDED))) {
      problem =
          layout.unpadded()
              ? "its versions are zero-padded; use a layout without TableLayout.withUnpaddedVersions()"
              : "it has the hand-written layout of v0 with Latest, and unpadded v1, v2 and so on; use TableLayout.withUnpaddedVersions()";
    }
    if (problem != null) {
      throw new LayoutMismatchException(key + ": " + problem, null);
    }
  }
}
