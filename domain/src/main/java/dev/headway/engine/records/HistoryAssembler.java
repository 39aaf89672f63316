package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.listing.Assembler;
import dev.headway.engine.listing.HeadAssembler;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.paging.ReadAhead;
import dev.headway.engine.paging.Span;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.ScannedItem;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists each record's history from the items of a scan, in which the head comes first (rule 13).
 * Only where a version is missing among them does it read the record's history instead.
 */
final class HistoryAssembler implements Assembler<HistoryAssembler.Found> {
  /**
   * One version.
   *
   * @param head its record's
   * @param previous the version before it, if that was the last to be found
   */
  record Found(Head head, StoredVersion version, @Nullable StoredVersion previous) {}

  /** The record that is being listed. */
  private static final class Open {
    final RecordKey key;
    long next;
    long last;
    @Nullable Head head;
    @Nullable StoredVersion previous;
    @Nullable ReadAhead<StoredVersion> reader;

    /** Whether a version that the scan does not give has no item. */
    boolean scanIsWhole;

    Open(RecordKey key, long next, long last) {
      this.key = key;
      this.next = next;
      this.last = last;
    }
  }

  private final Engine engine;
  private final String type;
  private final ReadRate rate;
  private @Nullable Open open;

  /** The last record that was opened, whose further items are passed over. */
  private @Nullable RecordKey opened;

  private HistoryAssembler(Engine engine, String type, ReadRate rate) {
    this.engine = engine;
    this.type = type;
    this.rate = rate;
  }

  static ScanPlan<Found> plan(Engine engine, String type) {
    return new ScanPlan<>(
        engine,
        RecordKey.Kind.RECORD,
        type,
        true,
        rate -> new HistoryAssembler(engine, type, rate));
  }

  @Override
  public boolean step(@Nullable ScannedItem item, Consumer<Found> out) {
    Open record = open;
    if (record == null) {
      begin(item);
      return true;
    }
    if (record.head == null) {
      show(record, new HeadAssembler(engine, rate).read(record.key));
    }
    if (record.next > record.last) {
      open = null;
      return false;
    }
    if (item == null || !item.key().equals(record.key)) {
      advance(record, null, out);
      return false;
    }
    if (item instanceof ScannedItem.OfVersion own && own.version().number() >= record.next) {
      advance(record, own.version(), out);
      return own.version().number() < record.next;
    }
    record.scanIsWhole &= item instanceof ScannedItem.OfVersion;
    return true;
  }

  @Override
  public @Nullable Attributes position() {
    if (opened == null) {
      return null;
    }
    return Attributes.builder(3)
        .put("id", opened.id())
        .put("last", open == null ? 0 : open.last)
        .put("next", open == null ? 1 : open.next)
        .build();
  }

  /** The head is read again, since an erase may have come between. */
  @Override
  public void resume(Attributes position) {
    opened = ScanPlan.key(RecordKey.Kind.RECORD, type, position);
    open =
        position.number("next") > position.number("last")
            ? null
            : new Open(opened, position.number("next"), position.number("last"));
  }

  @Override
  public boolean skip(@Nullable ScannedItem item) {
    if (open != null && open.head != null) {
      open.next++;
      open.previous = null;
    } else {
      open = null;
    }
    return false;
  }

  private void begin(@Nullable ScannedItem item) {
    if (item == null || item instanceof ScannedItem.OfVersion || item.key().equals(opened)) {
      return;
    }
    opened = item.key();
    open = new Open(opened, 1, Long.MAX_VALUE);
    if (item instanceof ScannedItem.OfHead found) {
      show(open, found.head());
      open.scanIsWhole = true;
    }
  }

  private static void show(Open record, Head head) {
    record.head = head;
    record.next = Math.max(record.next, head.floor());
    record.last = Math.min(record.last, head.latest());
  }

  /**
   * Gives the next version, or passes over those that are gone. {@code item} is the record's lowest
   * item that is not below it.
   */
  private void advance(Open record, @Nullable StoredVersion item, Consumer<Found> out) {
    Head head = requireNonNull(record.head);
    VersionSequence versions = new VersionSequence(engine, record.key);
    long number = record.next;
    Optional<StoredVersion> found = head.version(number);
    long following = number + 1;
    if (item != null && item.number() == number) {
      found = Optional.of(versions.choose(found.orElse(item), item));
    } else if (found.isEmpty()) {
      long lowestHeld = head.carried().isEmpty() ? head.latest() : head.carried().get(0).number();
      following = item == null ? lowestHeld : Math.min(lowestHeld, item.number());
      if (!record.scanIsWhole
          || record.reader != null
          || following <= number
          || !versions.mayLack(
              head, new Span(number, following - 1, false), engine.timing().deadline())) {
        found = read(record, versions, number);
        following = requireNonNull(record.reader).after(number);
      }
    }
    StoredVersion version = found.filter(any -> versions.isKept(head, any)).orElse(null);
    if (version != null) {
      StoredVersion previous = record.previous;
      out.accept(
          new Found(
              head,
              version,
              previous != null && previous.number() == number - 1 ? previous : null));
    }
    record.previous = version;
    record.next = following;
  }

  private Optional<StoredVersion> read(Open record, VersionSequence versions, long number) {
    if (record.reader == null) {
      record.reader = new ReadAhead<>(versions, record.last);
    }
    Optional<StoredVersion> found = record.reader.get(number, engine.timing()::deadline);
    found.ifPresent(version -> rate.count(1, Sizes.item(version) / Sizes.READ_UNIT_BYTES));
    return found;
  }
}
