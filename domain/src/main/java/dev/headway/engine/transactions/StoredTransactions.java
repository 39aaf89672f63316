package dev.headway.engine.transactions;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.outcome.Settlement;
import dev.headway.engine.records.RecordRef;
import dev.headway.engine.records.Refusals;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.records.Fate;
import dev.headway.records.Ref;
import dev.headway.records.WriteOptions;
import dev.headway.transactions.Transaction;
import dev.headway.transactions.TransactionResult;
import dev.headway.transactions.Transactions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * {@link Transactions} on the commit loop.
 *
 * @param engine the instance
 */
public record StoredTransactions(Engine engine) implements Transactions {
  @Override
  public <R> TransactionResult<R> run(
      List<? extends Ref<?>> records,
      Class<R> refusalType,
      Consumer<Transaction<R>> function,
      WriteOptions options) {
    return engine.writes().run(write(records, refusalType, function, options));
  }

  @Override
  public <R> CompletableFuture<TransactionResult<R>> start(
      List<? extends Ref<?>> records,
      Class<R> refusalType,
      Consumer<Transaction<R>> function,
      WriteOptions options) {
    return engine.writes().start(() -> write(records, refusalType, function, options));
  }

  @Override
  public Fate<TransactionResult<String>> settle(String ticket) {
    Predicate<List<RecordKey>> owns =
        keys -> keys.stream().allMatch(key -> key.kind() == RecordKey.Kind.RECORD);
    List<Result> results =
        engine.settlement().settle("a transaction", ticket, owns, engine.timing().deadline());
    return Settlement.fate(
        results, () -> StoredResult.of(engine, results, Optional.empty(), false));
  }

  private <R> Write<TransactionResult<R>> write(
      List<? extends Ref<?>> records,
      Class<R> refusalType,
      Consumer<Transaction<R>> function,
      WriteOptions options) {
    requireNonNull(function, "function");
    List<RecordKey> keys = keys(records, options);
    Refusals<R> refusals = Refusals.of(keys, refusalType, options);
    Change<TransactionResult<R>> change =
        new Change<>() {
          @Override
          public Verdict<TransactionResult<R>> decide(List<Draft> drafts) {
            return new OpenTransaction<R>(engine, drafts, options).run(function, refusals);
          }

          @Override
          public TransactionResult<R> replay(List<Marker> markers, Deadline deadline) {
            Optional<R> refusal =
                Optional.of(markers.get(0))
                    .filter(marker -> marker.answer() == Marker.Answer.REFUSED)
                    .map(refused -> refusals.reason(engine, markers, deadline));
            return StoredResult.of(
                engine, markers.stream().map(Result::of).toList(), refusal, true);
          }
        };
    // The order of the records is all that tells a transfer from its reverse.
    Supplier<String> operation =
        () ->
            RequestId.operation(
                "transaction",
                records.stream().map(ref -> RecordRef.of(ref, engine).key().toString()).toList());
    return Write.of(keys, operation, change, options, engine.timing());
  }

  private List<RecordKey> keys(List<? extends Ref<?>> records, WriteOptions options) {
    // Each record takes its head and its version, and its marker if there is a request id.
    int most = Sizes.MAX_TRANSACTION_ITEMS / (options.getRequestId().isPresent() ? 3 : 2);
    if (records.isEmpty() || records.size() > most) {
      throw new InvalidInputException(
          "this transaction can hold 1 to " + most + " records, not " + records.size(), null);
    }
    List<RecordKey> keys =
        records.stream().map(ref -> RecordRef.of(ref, engine).key()).sorted().toList();
    if (Set.copyOf(keys).size() < keys.size()) {
      throw new InvalidInputException(
          keys + ": a record is named twice, as in a transfer to itself", null);
    }
    if (options.getExpectedVersion().isPresent()) {
      throw new InvalidInputException(
          keys + ": a transaction cannot expect one version; decide on the states", null);
    }
    return keys;
  }
}
