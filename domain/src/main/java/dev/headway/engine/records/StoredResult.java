package dev.headway.engine.records;

import dev.headway.engine.commit.Engine;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.transactions.TransactionResult;
import java.util.List;
import java.util.Optional;

/** A transaction's result, whose versions are decoded or read when they are asked for. */
record StoredResult<R>(
    Engine engine, List<RecordKey> keys, Optional<R> refusal, boolean replay, Source source)
    implements TransactionResult<R> {
  /** Gives the version of the record at that place. */
  interface Source {
    <T> Optional<Version<T>> version(RecordType<T> type, int index);
  }

  /** Returns the result that markers, one for each record, stand for. */
  static <R> TransactionResult<R> of(
      Engine engine, List<Marker> markers, Optional<R> refusal, boolean replay) {
    return new StoredResult<>(
        engine,
        markers.stream().map(Marker::key).toList(),
        refusal,
        replay,
        new Source() {
          @Override
          public <T> Optional<Version<T>> version(RecordType<T> type, int index) {
            return Optional.of(markers.get(index))
                .filter(marker -> marker.version() > 0)
                .map(marker -> type.versionOf(marker, replay, engine.timing().deadline()));
          }
        });
  }

  @Override
  public <T> Version<T> version(Ref<T> record) {
    RecordRef<T> ref = RecordRef.of(record, engine);
    return source
        .version(ref.type(), ref.indexIn(keys))
        .orElseThrow(() -> Objection.notFound(ref.key(), ""));
  }

  @Override
  public String toString() {
    return "TransactionResult[" + keys + ", refusal=" + refusal + ", replay=" + replay + "]";
  }
}
