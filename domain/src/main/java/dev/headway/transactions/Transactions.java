package dev.headway.transactions;

import dev.headway.records.AsyncRecords;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Updates several records, of any types, atomically. A transaction has the guarantees of a write to
 * one record, and mixes with such writes. The store must have transactions.
 *
 * <p>It holds up to 50 distinct records, or 33 under a request id, and 4 MB, in which each new
 * state counts twice. Readers see each record change at its own moment.
 */
public interface Transactions {
  /** Runs a transaction that has the default options and does not refuse. */
  default TransactionResult<String> run(
      List<? extends Ref<?>> records, Consumer<Transaction<String>> function) {
    return run(records, String.class, function, WriteOptions.defaults());
  }

  /**
   * Runs {@code function} on the records' states, and writes what it sets, or nothing.
   *
   * @param refusalType as in {@link Records#decide}
   * @param options its request id is used up on each of the records, and a repeat must list them in
   *     the same order; its note goes with each version
   */
  <R> TransactionResult<R> run(
      List<? extends Ref<?>> records,
      Class<R> refusalType,
      Consumer<Transaction<R>> function,
      WriteOptions options);

  /**
   * Like {@link #run(List, Class, Consumer, WriteOptions)}, as {@link AsyncRecords} is to records.
   */
  <R> CompletableFuture<TransactionResult<R>> start(
      List<? extends Ref<?>> records,
      Class<R> refusalType,
      Consumer<Transaction<R>> function,
      WriteOptions options);

  /** Like {@link Records#settle(String)}, for a transaction's ticket. */
  Fate<TransactionResult<String>> settle(String ticket);
}
