package dev.headway.engine.transactions;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.records.RecordRef;
import dev.headway.state.Attributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The states that a transaction's function has been given, since unknown fields follow their
 * objects.
 */
final class GivenStates {
  private record Given<T>(Attributes stored, CheckedCodec.Opened<T> opened) {}

  /** By record, the last first. */
  private final Map<RecordRef<?>, Deque<?>> given = new HashMap<>();

  /**
   * A Java record is given again, so that its objects have one origin. Anything else may have been
   * mutated.
   */
  <T> CheckedCodec.Opened<T> open(RecordRef<T> ref, Attributes stored) {
    Given<T> last = of(ref).peek();
    if (last == null || !(last.opened.value() instanceof Record && last.stored.equals(stored))) {
      last = new Given<>(stored, ref.type().codec.open(ref.key(), stored));
      of(ref).push(last);
    }
    return last.opened;
  }

  /**
   * Returns the given state that {@code next} is; or else the last one, or {@code live} if there is
   * none.
   */
  @SuppressWarnings("ReferenceEquality")
  <T> CheckedCodec.Opened<T> origin(RecordRef<T> ref, T next, Attributes live) {
    return Stream.concat(
            of(ref).stream().filter(each -> each.opened.value() == next), of(ref).stream())
        .findFirst()
        .map(Given::opened)
        .orElseGet(() -> open(ref, live));
  }

  @SuppressWarnings("unchecked") // Each holds what one type's codec has opened.
  private <T> Deque<Given<T>> of(RecordRef<T> ref) {
    return (Deque<Given<T>>) given.computeIfAbsent(ref, any -> new ArrayDeque<>());
  }
}
