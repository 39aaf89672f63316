package dev.headway.state;

import dev.headway.internal.scalars.Utf8;
import java.util.Collection;

/** Adds up the size and the nesting of a list or a map, as DynamoDB counts them. */
final class Measure {
  static final int CONTAINER_BYTES = 3;

  private long bytes = CONTAINER_BYTES;
  private long footprint = 96;
  private int depth = 1;
  private boolean hasScale;

  static Measure of(Collection<Value> elements) {
    Measure measure = new Measure();
    elements.forEach(measure::add);
    return measure;
  }

  void add(Value element) {
    bytes += 1 + element.bytes();
    footprint += 8 + element.footprint();
    hasScale |= element.hasScale();
    depth = Math.max(depth, 1 + element.depth());
    if (depth > Value.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "lists and maps are nested more than " + Value.MAX_DEPTH + " levels deep");
    }
  }

  void add(String name, Value element) {
    bytes += Utf8.length(name);
    footprint += 40L + name.length();
    add(element);
  }

  long bytes() {
    return bytes;
  }

  long footprint() {
    return footprint;
  }

  int depth() {
    return depth;
  }

  boolean hasScale() {
    return hasScale;
  }
}
