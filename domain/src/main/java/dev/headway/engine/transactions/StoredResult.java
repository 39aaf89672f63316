package dev.headway.engine.transactions;

import dev.headway.engine.Engine;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.records.FailedPrecondition;
import dev.headway.engine.records.RecordRef;
import dev.headway.engine.records.RecordType;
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

  /** Returns the result that results, one for each record, stand for. */
  static <R> TransactionResult<R> of(
      Engine engine, List<Result> results, Optional<R> refusal, boolean replay) {
    return new StoredResult<>(
        engine,
        results.stream().map(Result::key).toList(),
        refusal,
        replay,
        new Source() {
          @Override
          public <T> Optional<Version<T>> version(RecordType<T> type, int index) {
            return Optional.of(results.get(index))
                .filter(result -> result.version() > 0)
                .map(result -> type.versionOf(result, replay, engine.timing().deadline()));
          }
        });
  }

  @Override
  public <T> Version<T> version(Ref<T> record) {
    RecordRef<T> ref = RecordRef.of(record, engine);
    return source
        .version(ref.type(), ref.indexIn(keys))
        .orElseThrow(() -> FailedPrecondition.notFound(ref.key(), ""));
  }

  @Override
  public String toString() {
    return "TransactionResult[" + keys + ", refusal=" + refusal + ", replay=" + replay + "]";
  }
}
