package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that what was kept of a stored state does not change what the codec reads. */
final class ReadBack {
  private ReadBack() {}

  /** Returns the refusal if {@code merged} is not read as {@code intended} is, or else null. */
  static @Nullable IllegalArgumentException failure(
      Place root, Attributes intended, Attributes merged) {
    if (merged.equals(intended)) {
      return null;
    }
    Value actual = root.probe().apply(merged);
    if (intended.equals(actual)) {
      return null;
    }
    Value expected = root.probe().apply(intended);
    // If the codec rejects the value itself, the caller's own decoding gives the better error.
    String path =
        expected == null ? null : difference("", expected, root.probe().apply(intended), actual);
    return path == null
        ? null
        : FieldException.refusal(
            path,
            "it would not be read back as it was written, because the codec also reads a stored"
                + " field that it does not write. Retire that field, or convert it with an upcaster");
  }

  /**
   * Returns the path of the first difference.
   *
   * @param again a second {@code expected}, which shows what the codec writes differently each time
   */
  private static @Nullable String difference(
      String path, @Nullable Value expected, @Nullable Value again, @Nullable Value actual) {
    if (expected instanceof Attributes e
        && again instanceof Attributes g
        && actual instanceof Attributes a) {
      return Stream.concat(e.toMap().keySet().stream(), a.toMap().keySet().stream())
          .distinct()
          .map(name -> difference(Place.pathOf(path, name), e.get(name), g.get(name), a.get(name)))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    if (expected == null || again == null || actual == null) {
      return Objects.equals(expected, actual) ? null : path;
    }
    Value sorted = ValueOrder.sorted(expected);
    return sorted.equals(ValueOrder.sorted(again)) && !sorted.equals(ValueOrder.sorted(actual))
        ? path
        : null;
  }
}
