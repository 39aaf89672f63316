package dev.headway.port;

import dev.headway.state.Attributes;
import java.util.Optional;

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
   * One item of a scan's reply. It is read only when its turn comes, so that the next request need
   * not wait for that.
   */
  interface Row {
    /** Returns the item; empty if it is not in the range after all. */
    Optional<ScannedItem> read();

    /** Returns the position that resumes after it. The last row of a reply is not asked. */
    Attributes position();
  }

  /**
   * What one request of a scan gave.
   *
   * @param slice the rows, where to go on, and what it cost
   * @param examined how many of the store's items it looked at
   */
  record Batch(Slice<Row, Attributes> slice, long examined) {}
}
