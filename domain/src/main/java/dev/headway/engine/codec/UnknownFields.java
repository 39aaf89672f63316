package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a newer deployment or other code stored, with any codec and at any depth.
 *
 * <p>This is a three-way merge of the stored state, the known state (the stored one decoded and
 * encoded again) and the next state. What the function left as it was stays as it is stored. What
 * it changed is written, under the name that the field is stored by. An unknown field stays with
 * its value, which a field name, a map key or a declared id identifies; an element without an id is
 * identified only by being unchanged.
 */
final class UnknownFields {
  private final Aliases aliases = new Aliases();
  private final Moves moves = new Moves();
  private final Overwrites overwrites = new Overwrites();

  /**
   * Whether to write unchanged fields that the stored state lacks. Beside an unwritten name such a
   * field may be an alias's new name, so it is left out if the state reads the same without it.
   */
  private final boolean writesEveryField;

  /** Set for the second pass, when all removed values are known. */
  private boolean followsMoves;

  private UnknownFields(boolean writesEveryField) {
    this.writesEveryField = writesEveryField;
  }

  /** Returns {@code next} with the unknown fields of the stored state, or refuses. */
  static Attributes keep(Place root, Attributes next) {
    Attributes merged = new UnknownFields(false).mergeState(root, next);
    if (ReadBack.failure(root, next, merged) == null) {
      return merged;
    }
    merged = new UnknownFields(true).mergeState(root, next);
    IllegalArgumentException failure = ReadBack.failure(root, next, merged);
    if (failure != null) {
      throw failure;
    }
    return merged;
  }

  private Attributes mergeState(Place root, Attributes next) {
    Moves.Position top = new Moves.Position("", "", false);
    Value merged = merge(root, next, top);
    if (!moves.isEmpty() || !overwrites.isEmpty()) {
      followsMoves = true;
      merged = merge(root, next, top);
      moves.checkNoneWasEdited();
      overwrites.checkNoneIsAMove(aliases);
    }
    return (Attributes) merged;
  }

  private Value merge(Place place, Value next, Moves.Position position) {
    boolean unchanged = place.known().equals(next);
    if (place.stored().equals(place.known()) && (unchanged || !followsMoves)) {
      return next;
    }
    if (Identity.differs(place.known(), next, place.rules())) {
      remove(place, position);
      return add(next, place.rules(), position);
    }
    if (place.isMap()) {
      if (position.key() != null && !place.path().isEmpty()) {
        overwrites.edit(place, (Attributes) next);
      }
      return mergeFields(place, (Attributes) next);
    }
    if (place.isCollection() && (!unchanged || writesEveryField)) {
      return mergeElements(place, next);
    }
    if (unchanged) {
      return place.stored();
    }
    checkNotRounded(place);
    return next;
  }

  private Attributes mergeFields(Place place, Attributes next) {
    Attributes stored = place.storedFields();
    Attributes known = place.knownFields();
    boolean mayHaveAliases = !place.unwrittenNames().isEmpty();
    Map<String, Value> merged = new TreeMap<>(stored.toMap());
    Set<String> names = new TreeSet<>(known.toMap().keySet());
    names.addAll(next.toMap().keySet());
    for (String name : names) {
      Value value = next.get(name);
      boolean changed = !Objects.equals(known.get(name), value);
      if (mayHaveAliases
          && !changed
          && stored.get(name) == null
          && (!writesEveryField || !aliases.of(place, name, null).isEmpty())) {
        continue;
      }
      Moves.Position position = new Moves.Position(place.path(), name, false);
      for (String storedName :
          mayHaveAliases && changed ? storedNames(place, name, next) : List.of(name)) {
        Place field =
            stored.get(storedName) == null || known.get(name) == null
                ? null
                : place.field(storedName, name);
        if (value != null) {
          merged.put(
              storedName,
              field == null
                  ? add(value, place.rules().field(next, name), position)
                  : merge(field, value, position));
          continue;
        }
        if (field != null) {
          remove(field, position);
        }
        merged.remove(storedName);
        if (!storedName.equals(name) && !writesEveryField) {
          // The null keeps the stored name in use for the field's next value.
          merged.put(storedName, Value.Null.INSTANCE);
        }
      }
    }
    return Attributes.of(merged);
  }

  /** Returns the names that a changed field is written under: those that it is stored by. */
  private List<String> storedNames(Place place, String name, Attributes next) {
    List<String> names = new ArrayList<>();
    for (Aliases.Alias alias : aliases.of(place, name, next.get(name))) {
      if (next.get(alias.name()) != null) {
        continue;
      }
      if (!alias.verbatim()) {
        throw FieldException.refusal(
            Place.pathOf(place.path(), name),
            "the codec computes it from the stored field '%s', which would go out of date. Once no deployment uses that field, retire it"
                .formatted(alias.name()));
      }
      names.add(alias.name());
    }
    if (names.isEmpty() || place.storedFields().get(name) != null) {
      names.add(name);
    }
    Value first = place.storedFields().get(names.get(0));
    if (names.stream().anyMatch(each -> !ValueOrder.same(place.storedFields().get(each), first))) {
      throw FieldException.refusal(
          Place.pathOf(place.path(), name),
          "it is stored under the names %s with different values, so a deployment that knows only one of them has written it. Retire the old name to go on with the value that is read, or combine them with an upcaster"
              .formatted(names));
    }
    return names;
  }

  private Value mergeElements(Place list, Value nextList) {
    List<Value> known = ValueOrder.elements(list.known());
    List<Value> next = ValueOrder.elements(nextList);
    FieldRules rules = list.rules().element();
    UnaryOperator<Value> key = Identity.keys(known, next, rules);
    StoredElements stored = StoredElements.of(list);
    ElementMatching matching = ElementMatching.of(stored.read(), known, next, key);
    Moves.Position position = new Moves.Position(list.path(), null, false);

    // These have nothing unknown to pass on, only the names that their fields are stored by.
    Deque<Place> replaceable = new ArrayDeque<>();
    for (Place element : matching.removed()) {
      boolean identified = !key.apply(element.known()).equals(element.known());
      if (!remove(element, position, identified) && element.isMap()) {
        replaceable.add(element);
      }
    }
    List<Value> merged = new ArrayList<>();
    for (int i = 0; i < next.size(); i++) {
      Value element = next.get(i);
      List<Place> origins = matching.origins().get(i);
      origins.forEach(origin -> merged.add(merge(origin, element, position)));
      if (origins.isEmpty()) {
        merged.add(addElement(element, rules, position, replaceable));
      }
    }
    merged.addAll(stored.unread());
    return Place.collectionLike(nextList, merged);
  }

  private Value addElement(
      Value element, FieldRules rules, Moves.Position position, Deque<Place> replaceable) {
    Place origin = origin(element, rules, position);
    if (origin != null) {
      return merge(origin, element, position);
    }
    if (followsMoves) {
      moves.add(position.container(), element);
    }
    Value added = addParts(element, rules, position);
    return added.equals(element) && !replaceable.isEmpty()
        ? merge(replaceable.remove(), element, position)
        : added;
  }

  /** Returns a value that is new in its place, with the unknown fields of whatever moved there. */
  private Value add(Value value, FieldRules rules, Moves.Position position) {
    Place origin = origin(value, rules, position);
    return origin == null ? addParts(value, rules, position) : merge(origin, value, position);
  }

  private @Nullable Place origin(Value value, FieldRules rules, Moves.Position position) {
    if (!followsMoves) {
      return null;
    }
    if (!position.nested()) {
      overwrites.add(value);
    }
    return moves.origin(value, rules, position);
  }

  private Value addParts(Value value, FieldRules rules, Moves.Position position) {
    if (followsMoves && value instanceof Attributes fields) {
      Attributes.Builder parts = Attributes.builder(fields.size());
      fields.forEach(
          (name, part) ->
              parts.put(
                  name,
                  add(
                      part,
                      rules.field(fields, name),
                      new Moves.Position(position.container(), name, true))));
      return parts.build();
    }
    if (followsMoves && value instanceof Value.ListOf list) {
      Moves.Position inside = new Moves.Position(position.container(), null, true);
      return new Value.ListOf(
          list.values().stream().map(part -> add(part, rules.element(), inside)).toList());
    }
    return value;
  }

  private void remove(Place place, Moves.Position position) {
    remove(place, position, Identity.of(place.known(), place.rules()) != null);
  }

  /** Notes a value that left its place, and its parts. Returns whether it has unknown fields. */
  private boolean remove(Place place, Moves.Position position, boolean identified) {
    if (!place.isMap() && !place.isCollection()) {
      return false;
    }
    if (!position.nested()) {
      overwrites.remove(place);
    }
    if (!aliases.hasUnknown(place)) {
      moves.removePlain(place);
      return false;
    }
    moves.remove(place, position, identified);
    if (place.isMap()) {
      aliases
          .storedNames(place)
          .forEach(
              (storedName, name) ->
                  remove(
                      place.field(storedName, name), new Moves.Position(place.path(), name, true)));
    } else {
      StoredElements.of(place)
          .read()
          .forEach(element -> remove(element, new Moves.Position(place.path(), null, true)));
    }
    return true;
  }

  /** A result that was computed from a rounded number would lose the digits for good. */
  private static void checkNotRounded(Place place) {
    if (place.stored() instanceof Value.Num stored
        && place.known() instanceof Value.Num known
        && !ValueOrder.same(stored, known)) {
      BigDecimal exact = stored.normalised().value();
      BigDecimal read = known.normalised().value();
      boolean fewerDigits =
          exact.scale() > read.scale() && exact.subtract(read).abs().compareTo(read.ulp()) < 0;
      if (fewerDigits || exact.floatValue() == read.floatValue()) {
        throw FieldException.refusal(
            place.path(),
            "the stored number has more digits than this type reads, and changing it would lose them."
                + " Declare it as BigDecimal, or round it with an upcaster");
      }
    }
  }
}
