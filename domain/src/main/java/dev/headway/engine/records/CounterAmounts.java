package dev.headway.engine.records;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Numbers;
import dev.headway.records.Amounts;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one add changes.
 *
 * @param counters in the order of their fields' names
 * @param amounts by those names
 */
record CounterAmounts<T>(List<CounterField<T>> counters, Attributes amounts) implements Amounts<T> {
  /** Returns what a user gave, if it comes from a counter. */
  static <T> CounterAmounts<T> of(Object subject, @Nullable Amounts<T> given) {
    if (given instanceof CounterAmounts<T> amounts) {
      return amounts;
    }
    throw new InvalidInputException(
        subject + ": the amounts must come from Counter.by, but are " + given, null);
  }

  BigDecimal amount(CounterField<T> counter) {
    return amounts.get(counter.field(), Value.Num.class).value();
  }

  @Override
  public Amounts<T> and(Amounts<T> other) {
    CounterAmounts<T> more = of(counters.get(0), other);
    Attributes sum = amounts;
    for (CounterField<T> counter : more.counters) {
      BigDecimal before = amounts.get(counter.field()) == null ? BigDecimal.ZERO : amount(counter);
      sum =
          sum.with(
              counter.field(),
              new Value.Num(Numbers.checkInput(counter, before.add(more.amount(counter)))));
    }
    return new CounterAmounts<>(
        Stream.concat(counters.stream(), more.counters.stream())
            .distinct()
            .sorted(Comparator.comparing(CounterField::field))
            .toList(),
        sum);
  }

  @Override
  public String toString() {
    return amounts.toString();
  }
}
