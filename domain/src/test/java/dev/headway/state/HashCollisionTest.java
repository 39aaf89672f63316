package dev.headway.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sets whose elements all have one hash code. */
class HashCollisionTest {
  private static final int SIZE = 13_000;

  /** A hash table searches such elements as a tree only if their own class is comparable. */
  @Test
  void everyTypeThatASetHoldsIsComparableWithItself() {
    for (IntFunction<Value> element :
        List.<IntFunction<Value>>of(
            i -> new Value.Text(colliding(i)),
            i -> new Value.Bytes(colliding(i).getBytes(UTF_8)),
            i -> Value.Num.of(collidingNumber(i)))) {
      List<Value> values = IntStream.range(0, SIZE).mapToObj(element).toList();
      Class<?> type = values.get(0).getClass();

      assertThat(values.stream().map(Value::hashCode).distinct()).hasSize(1);
      assertThat(type.getGenericInterfaces())
          .anyMatch(
              each -> each.getTypeName().equals("java.lang.Comparable<" + type.getName() + ">"));
      assertThat(new Value.SetOf(new HashSet<>(values)).values().containsAll(values)).isTrue();
    }
  }

  @Test
  @SuppressWarnings("BigDecimalEquals")
  void aSetIsBuiltAndComparedInFewCallsOfEquals() {
    AtomicLong calls = new AtomicLong();
    Set<Value> numbers = new HashSet<>();
    for (int i = 0; i < SIZE; i++) {
      numbers.add(
          new Value.Num(
              new BigDecimal(collidingNumber(i)) {
                @Override
                public boolean equals(Object other) {
                  calls.incrementAndGet();
                  return super.equals(other);
                }

                @Override
                public int hashCode() {
                  return 0;
                }
              }));
    }

    assertThat(new Value.SetOf(numbers).equals(new Value.SetOf(numbers))).isTrue();
    assertThat(calls).hasValueLessThan(200L * SIZE);
  }

  private static String colliding(int index) {
    return Integer.toBinaryString(index | 1 << 14).replace("0", "Aa").replace("1", "BB");
  }

  private static long collidingNumber(int index) {
    return ((long) index << 32) + 31L * (SIZE - index);
  }
}
