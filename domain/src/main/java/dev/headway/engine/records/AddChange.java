package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Shortcut;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.internal.scalars.Numbers;
import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.records.Amounts;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An add: an ordinary write, which also says whether it could be applied to a state that it has not
 * seen (rule 19).
 */
final class AddChange<T> implements Change<Outcome<T, OutOfBounds>> {
  /**
   * With this scale and {@link #EXACT}, every sum has at most 28 digits, which DynamoDB and its
   * emulators all add exactly.
   */
  private static final int MAX_SCALE = 9;

  private static final Add.Range EXACT =
      new Add.Range(new BigDecimal("-9999999999999999999"), new BigDecimal("9999999999999999999"));

  private final RecordKey key;
  private final RecordType<T> type;
  private final CounterAmounts<T> amounts;
  private final WriteOptions options;
  private final Refusals<OutOfBounds> refusals;
  private final Change<Outcome<T, OutOfBounds>> write;

  AddChange(RecordKey key, RecordType<T> type, Amounts<T> given, WriteOptions options) {
    this.key = key;
    this.type = type;
    this.amounts = CounterAmounts.of(key, given);
    this.options = options;
    this.refusals = Refusals.of(key, OutOfBounds.class, options);
    this.write =
        new RecordChange<>(
            type,
            RecordChange.Precondition.LIVE,
            Version.Status.LIVE,
            options,
            refusals,
            this::add);
    for (CounterField<T> counter : amounts.counters()) {
      if (!counter.type().equals(key.type())) {
        throw new InvalidInputException(
            key + ": " + counter + " belongs to another type; declare one on this type", null);
      }
    }
  }

  @Override
  public Verdict<Outcome<T, OutOfBounds>> decide(List<Draft> drafts) {
    return write.decide(drafts);
  }

  @Override
  public Outcome<T, OutOfBounds> replay(List<Marker> markers, Deadline deadline) {
    return write.replay(markers, deadline);
  }

  @Override
  public boolean prunes() {
    return write.prunes();
  }

  @Override
  public boolean mayAdd() {
    return !type.hasIndexes() && options.getExpectedVersion().isEmpty();
  }

  @Override
  public Outcome<T, OutOfBounds> added(long number, @Nullable StoredVersion version) {
    try {
      return new Outcome.Written<>(type.version(key, number, Optional.ofNullable(version), false));
    } catch (UnreadableStateException e) {
      // The add stands, so this must not look like its failure (rule 12).
      return new Outcome.Written<>(type.version(requireNonNull(version), null, false));
    }
  }

  private Verdict<Outcome<T, OutOfBounds>> add(Draft draft) {
    Attributes stored = requireNonNull(draft.live()).state();
    CheckedCodec.Opened<T> before;
    try {
      before = type.codec.open(key, stored);
    } catch (UnreadableStateException e) {
      return undo(draft, stored).orElseThrow(() -> e);
    }
    Map<String, Value> byStoredName = new HashMap<>();
    for (CounterField<T> counter : amounts.counters()) {
      String name = storedName(counter, before.known());
      BigDecimal sum = number(counter, before.known()).add(amounts.amount(counter));
      Optional<OutOfBounds> refusal = counter.refusal(sum);
      if (refusal.isPresent()) {
        return refused(refusal.get());
      }
      Value.Num checked =
          new Value.Num(Numbers.checkInput(key + ": the sum for '" + counter.field() + "'", sum));
      if (counter.range() != null && !counter.range().contains(checked)) {
        throw new InvalidInputException(
            key
                + ": '"
                + counter.field()
                + "' would overflow its Java type at "
                + sum
                + "; nothing was written",
            null);
      }
      byStoredName.put(name, new Value.Num(amounts.amount(counter)));
    }
    Addition.Part part =
        new Addition.Part(
            Attributes.of(byStoredName), options.noteContent().stored(), type.retention, "", "");
    CheckedCodec.Encoded<T> after = type.codec.edit(key, before, part::addTo);
    for (CounterField<T> counter : amounts.counters()) {
      // A constructor may have rounded the sum.
      Optional<OutOfBounds> refusal = counter.refusal(number(counter, after.attributes()));
      if (refusal.isPresent()) {
        return refused(refusal.get());
      }
    }
    NewVersion next =
        type.next(draft, after.attributes(), StoredVersion.Life.LIVE, options.noteContent());
    boolean plain =
        mayAdd()
            && next.indexed().isEmpty()
            && draft.indexed().isEmpty()
            && after.attributes().equals(part.addTo(stored));
    return RecordChange.written(
        type, next.with(plain ? shortcut(part, part.addTo(before.known())) : null), after.value());
  }

  /**
   * Returns the verdict on an add that makes a state which the type rejects one that it holds, so
   * that the adds which led there can be taken back.
   */
  private Optional<Verdict<Outcome<T, OutOfBounds>>> undo(Draft draft, Attributes stored) {
    Attributes sum =
        new Addition.Part(amounts.amounts(), Attributes.EMPTY, type.retention, "", "")
            .addTo(stored);
    return type.codec
        .asStored(sum)
        .filter(
            state ->
                amounts.counters().stream()
                    .allMatch(
                        counter ->
                            sum.get(counter.field()) instanceof Value.Num number
                                && counter.refusal(number.value()).isEmpty()))
        .map(
            state ->
                RecordChange.written(
                    type,
                    type.next(draft, sum, StoredVersion.Life.LIVE, options.noteContent()),
                    state));
  }

  /**
   * Returns the add as one for any state within the bounds; null if that is not safe. The type is
   * tried on the furthest state to which other adds in the same direction could bring the counters,
   * which shows most checks in a constructor and most fields that follow from a counter.
   */
  private @Nullable Shortcut shortcut(Addition.Part part, Attributes known) {
    Map<String, Add.Range> limits = new HashMap<>();
    Attributes furthest = known;
    for (CounterField<T> counter : amounts.counters()) {
      String name = storedName(counter, known);
      Add.Range limit = limits.merge(name, counter.within(EXACT, MAX_SCALE), Add.Range::and);
      BigDecimal amount = amounts.amount(counter);
      BigDecimal sum = number(counter, known);
      if (!limit.contains(known.get(name))
          || Math.max(Numbers.normalise(amount).scale(), Numbers.normalise(sum).scale())
              > MAX_SCALE) {
        return null;
      }
      BigDecimal end = amount.signum() < 0 ? limit.low() : limit.high();
      furthest =
          amount.signum() == 0
              ? furthest
              : furthest.with(
                  name, new Value.Num(end.setScale(Math.max(end.scale(), sum.scale()))));
    }
    return type.codec.holds(furthest) ? new Shortcut(part, limits) : null;
  }

  private Verdict<Outcome<T, OutOfBounds>> refused(OutOfBounds reason) {
    return Verdict.of(refusals.effect(key, reason), () -> new Outcome.Refused<>(reason, false));
  }

  private BigDecimal number(CounterField<T> counter, Attributes state) {
    if (state.get(storedName(counter, state)) instanceof Value.Num number) {
      return number.value();
    }
    throw new InvalidInputException(
        key
            + ": '"
            + counter.field()
            + "' is null, is no number, or is not a field of this state, so nothing was added; check its name, or give it a value by an update",
        null);
  }

  /** A codec that is renaming the field may still write its old name. */
  private String storedName(CounterField<T> counter, Attributes state) {
    String field = counter.field();
    return state.get(field) != null
        ? field
        : state.toMap().keySet().stream()
            .filter(name -> type.codec.rules().nameInType(name).equals(field))
            .findFirst()
            .orElse(field);
  }
}
