package dev.headway.engine.transactions;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.notes.NoteContent;
import dev.headway.engine.records.FailedPrecondition;
import dev.headway.engine.records.NewVersion;
import dev.headway.engine.records.RecordRef;
import dev.headway.engine.records.RecordType;
import dev.headway.engine.records.Refusals;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.transactions.Transaction;
import dev.headway.transactions.TransactionResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a transaction's function. */
final class OpenTransaction<R> implements Transaction<R> {

  private final Engine engine;
  private final List<Draft> drafts;
  private final List<RecordKey> keys;
  private final WriteOptions options;
  private final List<Effect> effects;

  private final GivenStates given = new GivenStates();

  private @Nullable R refusal;

  /** The library's own error, if it is what ended the function. */
  private @Nullable HeadwayException raised;

  OpenTransaction(Engine engine, List<Draft> drafts, WriteOptions options) {
    this.engine = engine;
    this.drafts = drafts;
    this.keys = drafts.stream().map(Draft::key).toList();
    this.options = options;
    this.effects = new ArrayList<>(Collections.nCopies(drafts.size(), new Effect.Keep()));
  }

  /** Runs the function, and returns what it decided. */
  Verdict<TransactionResult<R>> run(Consumer<Transaction<R>> function, Refusals<R> refusals) {
    try {
      Functions.apply(
          keys,
          (Transaction<R> transaction) -> {
            function.accept(transaction);
            return true;
          },
          this);
    } catch (FunctionFailedException e) {
      throw raised != null && raised.equals(e.getCause()) ? raised : e;
    }
    R reason = refusal;
    if (reason != null) {
      Collections.fill(effects, refusals.effect(keys, reason));
    }
    long bytes = 2 * effects.stream().mapToLong(Effect::itemBytes).sum();
    if (bytes > Sizes.MAX_TRANSACTION_BYTES) {
      throw new InvalidInputException(
          keys
              + ": the heads and versions come to "
              + bytes
              + " bytes; a transaction holds "
              + Sizes.MAX_TRANSACTION_BYTES,
          null);
    }
    List<Optional<StoredVersion>> versions =
        IntStream.range(0, keys.size()).mapToObj(this::newest).toList();
    return new Verdict<>(
        List.copyOf(effects),
        () ->
            new StoredResult<>(
                engine,
                keys,
                Optional.ofNullable(reason),
                false,
                new StoredResult.Source() {
                  @Override
                  public <T> Optional<Version<T>> version(RecordType<T> type, int index) {
                    return versions.get(index).map(type::decode);
                  }
                }));
  }

  @Override
  public <T> T get(Ref<T> record) {
    return guarded(
        () ->
            find(record)
                .orElseThrow(
                    () -> FailedPrecondition.notFound(RecordRef.of(record, engine).key(), "")));
  }

  @Override
  public <T> Optional<T> find(Ref<T> record) {
    return guarded(
        () -> {
          RecordRef<T> ref = RecordRef.of(record, engine);
          return newest(ref.indexIn(keys))
              .filter(version -> version.life() == StoredVersion.Life.LIVE)
              .map(version -> given.open(ref, version.state()).value());
        });
  }

  @Override
  public <T> void set(Ref<T> record, T state) {
    guarded(() -> write(RecordRef.of(record, engine), state, options.noteContent()));
  }

  @Override
  public <T> void set(Ref<T> record, T state, Object change) {
    guarded(
        () -> write(RecordRef.of(record, engine), state, options.withChange(change).noteContent()));
  }

  @Override
  public void refuse(R reason) {
    refusal = requireNonNull(reason, "the reason to refuse is null");
  }

  private <T> Effect write(RecordRef<T> ref, T state, NoteContent note) {
    int index = ref.indexIn(keys);
    Draft draft = drafts.get(index);
    StoredVersion live = draft.live();
    Attributes encoded =
        ref.type()
            .codec
            .encode(ref.key(), state, live == null ? null : given.origin(ref, state, live.state()))
            .attributes();
    return effects.set(index, ref.type().next(draft, encoded, StoredVersion.Life.LIVE, note));
  }

  private Optional<StoredVersion> newest(int index) {
    return Optional.ofNullable(
        effects.get(index) instanceof NewVersion write
            ? write.version()
            : drafts.get(index).current());
  }

  private <V> V guarded(Supplier<V> step) {
    try {
      return step.get();
    } catch (HeadwayException e) {
      raised = e;
      throw e;
    }
  }
}
