package dev.headway.records;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The writes of {@link Records}, with the same guarantees, as futures. One thread's writes to a
 * record are applied in the order of its calls.
 *
 * <p>Every error arrives through the future. Continuations run apart from commits and may block.
 * {@code cancel} returns true only if the write was withdrawn before it could be applied.
 *
 * @param <T> the state's type
 */
public interface AsyncRecords<T> {
  /** See {@link Records#create(String, Object)}. */
  default CompletableFuture<Version<T>> create(String id, T state) {
    return create(id, state, WriteOptions.defaults());
  }

  /** See {@link Records#create(String, Object, WriteOptions)}. */
  CompletableFuture<Version<T>> create(String id, T state, WriteOptions options);

  /** See {@link Records#update(String, UnaryOperator)}. */
  default CompletableFuture<Version<T>> update(String id, UnaryOperator<T> function) {
    return update(id, function, WriteOptions.defaults());
  }

  /** See {@link Records#update(String, UnaryOperator, WriteOptions)}. */
  CompletableFuture<Version<T>> update(String id, UnaryOperator<T> function, WriteOptions options);

  /** See {@link Records#createOrUpdate(String, Function, WriteOptions)}. */
  CompletableFuture<Version<T>> createOrUpdate(
      String id, Function<Optional<T>, T> function, WriteOptions options);

  /** See {@link Records#decide(String, Class, Function, WriteOptions)}. */
  <R> CompletableFuture<Outcome<T, R>> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function, WriteOptions options);

  /** See {@link Records#add(String, Amounts)}. */
  default CompletableFuture<Outcome<T, OutOfBounds>> add(String id, Amounts<T> amounts) {
    return add(id, amounts, WriteOptions.defaults());
  }

  /** See {@link Records#add(String, Amounts, WriteOptions)}. */
  CompletableFuture<Outcome<T, OutOfBounds>> add(
      String id, Amounts<T> amounts, WriteOptions options);

  /** See {@link Records#delete(String, WriteOptions)}. */
  CompletableFuture<Version<T>> delete(String id, WriteOptions options);

  /** See {@link Records#restore(String, WriteOptions)}. */
  CompletableFuture<Version<T>> restore(String id, WriteOptions options);
}
