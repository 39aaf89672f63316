package dev.headway.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One value inside a stored state, beside what the codec makes of it.
 *
 * @param path for errors; no two places of a state have the same
 * @param source {@code stored}, decoded and encoded again, which is called the known value
 * @param probe returns what the known value would be if another value were stored here; null if the
 *     codec would reject it or leave it out
 */
record Place(String path, Value stored, Source source, Function<Value, @Nullable Value> probe) {

  static Place root(Attributes stored, Source known, Codec<?> codec) {
    return new Place("", stored, known, state -> readBack(codec, (Attributes) state));
  }

  /** Returns the state, decoded and encoded again; null if the codec rejects it. */
  static <T> @Nullable Attributes readBack(Codec<T> codec, Attributes state) {
    try {
      return codec.encode(codec.decode(state));
    } catch (Throwable rejected) {
      return null;
    }
  }

  Value known() {
    return source.value();
  }

  Attributes storedFields() {
    return (Attributes) stored;
  }

  Attributes knownFields() {
    return (Attributes) known();
  }

  boolean isMap() {
    return stored instanceof Attributes && known() instanceof Attributes;
  }

  boolean isCollection() {
    return ValueOrder.isCollection(stored) && ValueOrder.isCollection(known());
  }

  /** Returns the stored names that the codec does not write. */
  List<String> unwrittenNames() {
    return storedFields().toMap().keySet().stream()
        .filter(name -> knownFields().get(name) == null)
        .toList();
  }

  /** Returns the field that is stored under one name, and that the codec writes as {@code name}. */
  Place field(String storedName, String name) {
    return new Place(
        pathOf(path, storedName),
        requireNonNull(storedFields().get(storedName)),
        requireNonNull(source.fields().get(name)),
        value -> probeField(knownFields().with(name, value), name));
  }

  /** Returns what the codec would write as {@code name} if {@code fields} were stored here. */
  @Nullable Value probeField(Attributes fields, String name) {
    return probe.apply(fields) instanceof Attributes read ? read.get(name) : null;
  }

  Place element(int index, Value storedElement, Source knownElement) {
    return new Place(
        path + "[" + index + "]",
        storedElement,
        knownElement,
        value -> {
          List<Value> read = probeElements(List.of(value));
          return read != null && read.size() == 1 ? read.get(0) : null;
        });
  }

  /** Returns the elements that the codec would write if these were stored here. */
  @Nullable List<Value> probeElements(List<Value> elements) {
    Value read = probe.apply(collectionLike(stored, elements));
    return read != null && ValueOrder.isCollection(read) ? ValueOrder.elements(read) : null;
  }

  /** Returns a set if {@code model} is one and the elements can form one, and otherwise a list. */
  static Value collectionLike(Value model, List<Value> elements) {
    if (!(model instanceof Value.SetOf)
        || elements.stream().map(Value::getClass).distinct().count() != 1
        || !(elements.get(0) instanceof Value.Text
            || elements.get(0) instanceof Value.Num
            || elements.get(0) instanceof Value.Bytes)) {
      return new Value.ListOf(elements);
    }
    Set<Value> distinct = new TreeSet<>(ValueOrder::compare);
    distinct.addAll(elements);
    return new Value.SetOf(distinct);
  }

  static String pathOf(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }
}
