package dev.headway.port;

import dev.headway.state.Attributes;
import java.util.function.IntFunction;

/** One item that a {@linkplain VersionStore#items scan} has found. */
public sealed interface ScannedItem {
  /** Returns whose item it is. */
  RecordKey key();

  /** The head of a record or a conversation. */
  record OfHead(RecordKey key, Head head) implements ScannedItem {}

  /** A version's own item. */
  record OfVersion(StoredVersion version) implements ScannedItem {
    @Override
    public RecordKey key() {
      return version.key();
    }
  }

  /** A report. */
  record OfReport(StoredReport report) implements ScannedItem {
    @Override
    public RecordKey key() {
      return report.key();
    }
  }

  /** Stands for items that the scan does not give, so that the library reads them by their key. */
  record KeyOnly(RecordKey key) implements ScannedItem {}

  /**
   * What one request of a scan gave.
   *
   * @param slice the items, where to go on, and what it cost
   * @param examined how many of the store's items it looked at
   * @param positionAfter gives the position that resumes after the item with that index, unless
   *     that is the last
   */
  record Batch(
      Slice<ScannedItem, Attributes> slice, long examined, IntFunction<Attributes> positionAfter) {}
}
