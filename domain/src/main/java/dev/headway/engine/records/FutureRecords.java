package dev.headway.engine.records;

import dev.headway.engine.queue.WriteQueues;
import dev.headway.records.Amounts;
import dev.headway.records.AsyncRecords;
import dev.headway.records.Decision;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The writes of {@link StoredRecords}, started and not waited for. */
record FutureRecords<T>(RecordWrites<T> writes, WriteQueues queues) implements AsyncRecords<T> {
  @Override
  public CompletableFuture<Version<T>> create(String id, T state, WriteOptions options) {
    return queues.start(() -> writes.create(id, state, options));
  }

  @Override
  public CompletableFuture<Version<T>> update(
      String id, UnaryOperator<T> function, WriteOptions options) {
    return queues.start(() -> writes.update(id, function, options));
  }

  @Override
  public CompletableFuture<Version<T>> createOrUpdate(
      String id, Function<Optional<T>, T> function, WriteOptions options) {
    return queues.start(() -> writes.createOrUpdate(id, function, options));
  }

  @Override
  public <R> CompletableFuture<Outcome<T, R>> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function, WriteOptions options) {
    return queues.start(() -> writes.decide(id, refusalType, function, options));
  }

  @Override
  public CompletableFuture<Outcome<T, OutOfBounds>> add(
      String id, Amounts<T> amounts, WriteOptions options) {
    return queues.start(() -> writes.add(id, amounts, options));
  }

  @Override
  public CompletableFuture<Version<T>> delete(String id, WriteOptions options) {
    return queues.start(() -> writes.delete(id, options));
  }

  @Override
  public CompletableFuture<Version<T>> restore(String id, WriteOptions options) {
    return queues.start(() -> writes.restore(id, options));
  }
}
