package dev.headway.port;

/** What a {@link StreamRecord} says of one of the library's items. */
public sealed interface ItemChange {
  /** Returns whose item it is. */
  RecordKey key();

  /**
   * A head was written. A store may leave out the writes that keep its number.
   *
   * @param before {@link Head#NONE} if there was none
   */
  record OfHead(RecordKey key, Head before, Head after) implements ItemChange {}

  /** A report was stored where there was none, or was removed. */
  record OfReport(StoredReport report, boolean removed) implements ItemChange {
    @Override
    public RecordKey key() {
      return report.key();
    }
  }
}
