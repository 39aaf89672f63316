package dev.headway.codec;

import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The path of a field, such as {@code payees[].name} or {@code byCountry.*.name}. Lists are passed
 * through, with or without the brackets.
 *
 * @param parents the names that lead to the maps that hold the field
 */
record FieldPath(List<String> parents, String name) {
  private static final String ANY_KEY = "*";

  static FieldPath parse(String path) {
    List<String> steps = steps(path);
    String name = steps.get(steps.size() - 1);
    if (steps.contains("")
        || name.equals(ANY_KEY)
        || path.endsWith("]")
        || String.join("", steps).contains("[")) {
      throw new InvalidInputException(
          "'"
              + path
              + "' is no path of a field; write it like name, address.city, payees[].name or byKey.*.name",
          null);
    }
    return new FieldPath(steps.subList(0, steps.size() - 1), name);
  }

  /** Splits a path at each dot that has no backslash before it. */
  static List<String> steps(String path) {
    return Stream.of(path.replace("[]", "").split("(?<!\\\\)\\.", -1))
        .map(step -> step.replace("\\.", "."))
        .toList();
  }

  List<String> steps() {
    return Stream.concat(parents.stream(), Stream.of(name)).toList();
  }

  /** Returns whether {@code steps} lead into the maps that hold the field, and further. */
  boolean sharesParents(List<String> steps) {
    return steps.size() > parents.size()
        && IntStream.range(0, parents.size())
            .allMatch(i -> parents.get(i).equals(ANY_KEY) || parents.get(i).equals(steps.get(i)));
  }

  /** Returns the name of a field beside this one, which is given alone or with its whole path. */
  String sibling(String nameOrPath) {
    FieldPath other = parse(nameOrPath);
    if (!other.parents.isEmpty() && !other.parents.equals(parents)) {
      throw new InvalidInputException(
          "'" + nameOrPath + "' is not beside '" + name + "'; to move a field, write an upcaster",
          null);
    }
    return other.name;
  }

  /** Returns the rest of the path inside {@code step}, or null if it does not lead there. */
  @Nullable FieldPath inside(String step) {
    return !parents.isEmpty() && (parents.get(0).equals(ANY_KEY) || parents.get(0).equals(step))
        ? new FieldPath(parents.subList(1, parents.size()), name)
        : null;
  }

  /** Applies {@code edit} to each map that could hold the field. */
  Attributes editParents(Attributes state, UnaryOperator<Attributes> edit) {
    if (parents.isEmpty()) {
      return edit.apply(state);
    }
    Attributes.Builder result = Attributes.builder(state.size());
    state.forEach(
        (step, value) -> {
          FieldPath rest = inside(step);
          result.put(step, rest == null ? value : rest.editIn(value, edit));
        });
    return result.build();
  }

  private Value editIn(Value value, UnaryOperator<Attributes> edit) {
    if (value instanceof Value.ListOf list) {
      return new Value.ListOf(
          list.values().stream().map(element -> editIn(element, edit)).toList());
    }
    return value instanceof Attributes map ? editParents(map, edit) : value;
  }

  @Override
  public String toString() {
    return parents.isEmpty() ? name : String.join(".", parents) + "." + name;
  }
}
