package dev.headway.port;

/** Names a stored item that can be deleted. */
public sealed interface ItemId {
  /** Returns the record or the timeline that the item belongs to. */
  RecordKey key();

  /** Names the item of a {@link StoredVersion}. */
  record OfVersion(RecordKey key, long number) implements ItemId {}

  /** Names the item of a {@link Marker}. */
  record OfMarker(RecordKey key, String requestId) implements ItemId {}

  /** Names the item of a {@link StoredReport}. */
  record OfReport(RecordKey key, StoredReport.Place place) implements ItemId {}

  /** Names the item of a {@link StoredMessage}. */
  record OfMessage(RecordKey key, long number) implements ItemId {}

  /** Names one part of an upload, counting from 0. */
  record OfPart(Upload upload, int index) implements ItemId {
    @Override
    public RecordKey key() {
      return upload.key();
    }
  }
}
