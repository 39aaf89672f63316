package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Keeps what a newer deployment or other code stored, with any codec and at any depth.
 *
 * <p>This is a three-way merge of the stored state, the known state (the stored one decoded and
 * encoded again) and the next state. What the function left as it was stays as it is stored. What
 * it changed is written, under the name that the field is stored by. An unknown field stays with
 * its value, which is known by being the very object that the function was given; or else by a
 * field name, a map key or a declared id; or else by being unchanged.
 */
final class UnknownFields {
  private static final List<Value> EMPTY =
      List.of(
          Value.Null.INSTANCE,
          Value.Num.of(0),
          new Value.Bool(false),
          new Value.ListOf(List.of()),
          Attributes.EMPTY);

  private final Aliases aliases = new Aliases();
  private final GivenObjects given;
  private final Moves moves = new Moves();
  private final Overwrites overwrites = new Overwrites();

  /** Whether to write even the empty fields that the stored state lacks. */
  private final boolean writesEveryField;

  /** Set for the second pass, when all removed values are known. */
  private boolean followsMoves;

  private UnknownFields(Place root, Source next, boolean writesEveryField) {
    this.given = new GivenObjects(root, next, aliases);
    this.writesEveryField = writesEveryField;
  }

  /** Returns {@code next} with the unknown fields of the stored state, or refuses. */
  static Attributes keep(Place root, Source next) {
    Attributes intended = (Attributes) next.value();
    Attributes merged = new UnknownFields(root, next, false).mergeState(root, next);
    if (ReadBack.failure(root, intended, merged) == null) {
      return merged;
    }
    merged = new UnknownFields(root, next, true).mergeState(root, next);
    IllegalArgumentException failure = ReadBack.failure(root, intended, merged);
    if (failure != null) {
      throw failure;
    }
    return merged;
  }

  private Attributes mergeState(Place root, Source next) {
    Moves.Position top = new Moves.Position("", "", false);
    Value merged = replace(root, next, top);
    if (!moves.isEmpty()) {
      followsMoves = true;
      merged = replace(root, next, top);
      moves.checkNoneWasEdited(root.source());
    }
    overwrites.checkNoneIsAMove(aliases);
    return (Attributes) merged;
  }

  /** Returns what is stored for {@code next}, which takes the place of a stored value. */
  private Value replace(Place place, Source next, Moves.Position position) {
    Source origin = given.originOf(next);
    if (origin == null || origin.equals(place.source())) {
      return merge(place, next, position);
    }
    remove(place, position);
    return add(next, position);
  }

  /** Returns what is stored for {@code next}, which is the stored value or an edit of it. */
  private Value merge(Place place, Source next, Moves.Position position) {
    boolean equal = place.known().equals(next.value());
    boolean unchanged = equal && !given.holdsMoved(next);
    if (unchanged && place.stored().equals(place.known())) {
      return next.value();
    }
    if (!equal && Identity.differs(place.source(), next)) {
      remove(place, position);
      return addNew(next, position);
    }
    if (place.isMap()) {
      if (!equal && given.originOf(next) == null && !place.path().isEmpty()) {
        overwrites.edit(place, (Attributes) next.value());
      }
      return mergeFields(place, next);
    }
    if (place.isCollection() && (!unchanged || writesEveryField)) {
      return mergeElements(place, next);
    }
    if (equal) {
      return place.stored();
    }
    checkNotRounded(place);
    return next.value();
  }

  private Attributes mergeFields(Place place, Source source) {
    Attributes next = (Attributes) source.value();
    Attributes stored = place.storedFields();
    Attributes known = place.knownFields();
    boolean mayHaveAliases = !place.unwrittenNames().isEmpty();
    Map<String, Value> merged = new TreeMap<>(stored.toMap());
    Set<String> names = new TreeSet<>(known.toMap().keySet());
    names.addAll(next.toMap().keySet());
    for (String name : names) {
      Source value = source.fields().get(name);
      boolean changed =
          value == null || !value.value().equals(known.get(name)) || given.holdsMoved(value);
      if (mayHaveAliases && !changed && stored.get(name) == null && staysOut(place, name)) {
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
              storedName, field == null ? add(value, position) : replace(field, value, position));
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

  /**
   * Returns whether an unchanged field that the item lacks is left out beside unknown ones. It may
   * be another name for one of them, which even an empty value would then contradict.
   */
  private boolean staysOut(Place place, String name) {
    if (writesEveryField) {
      return !aliases.of(place, name, null).isEmpty();
    }
    Value value = place.knownFields().get(name);
    return EMPTY.stream().anyMatch(empty -> ValueOrder.same(empty, value))
        || aliases.mayHave(place, name);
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

  private Value mergeElements(Place list, Source nextList) {
    // Elements that are given objects need no matching.
    Set<Source> returned = new HashSet<>();
    nextList.elements().stream().map(given::originOf).forEach(returned::add);
    List<Source> known =
        list.source().elements().stream().filter(each -> !returned.contains(each)).toList();
    List<Source> fresh =
        nextList.elements().stream().filter(each -> given.originOf(each) == null).toList();
    Function<Source, Value> key = Identity.keys(known, fresh);
    StoredElements stored = StoredElements.of(list);
    List<Place> open =
        stored.read().stream().filter(each -> !returned.contains(each.source())).toList();
    ElementMatching matching = ElementMatching.of(open, known, fresh, key, aliases);
    Moves.Position position = new Moves.Position(list.path(), null, false);

    // These have nothing unknown to pass on, only the names that their fields are stored by.
    Deque<Place> replaceable = new ArrayDeque<>();
    for (Place element : matching.removed()) {
      boolean identified = !key.apply(element.source()).equals(element.known());
      if (!remove(element, position, identified) && element.isMap()) {
        replaceable.add(element);
      }
    }
    List<Value> merged = new ArrayList<>();
    Iterator<List<Place>> matches = matching.origins().iterator();
    for (Source element : nextList.elements()) {
      Source same = given.originOf(element);
      if (same != null && !list.source().equals(same.parent())) {
        overwrites.add(element.value());
      }
      List<Place> origins = same == null ? matches.next() : given.placesOf(element);
      origins.forEach(origin -> merged.add(merge(origin, element, position)));
      if (origins.isEmpty()) {
        merged.add(addElement(element, position, replaceable));
      }
    }
    merged.addAll(stored.unread());
    return Place.collectionLike(nextList.value(), merged);
  }

  private Value addElement(Source element, Moves.Position position, Deque<Place> replaceable) {
    Value added = addNew(element, position);
    return added.equals(element.value())
            && !replaceable.isEmpty()
            && !Identity.differs(replaceable.element().source(), element)
        ? merge(replaceable.remove(), element, position)
        : added;
  }

  /** Returns a value that is new in its place, with the unknown fields of whatever moved there. */
  private Value add(Source value, Moves.Position position) {
    List<Place> origins = given.placesOf(value);
    if (origins.isEmpty()) {
      return addNew(value, position);
    }
    aliases.checkAlike(origins);
    if (!position.nested()) {
      overwrites.add(value.value());
    }
    return merge(origins.get(0), value, position);
  }

  /** Like {@link #add}, for a value that only its content can show to have moved. */
  private Value addNew(Source value, Moves.Position position) {
    if (!(value.value() instanceof Attributes) && !(value.value() instanceof Value.ListOf)) {
      return value.value();
    }
    if (!position.nested()) {
      overwrites.add(value.value());
    }
    if (followsMoves) {
      Place origin = moves.origin(value, position);
      if (origin != null) {
        return merge(origin, value, position);
      }
      moves.add(value, position);
    }
    if (value.value() instanceof Value.ListOf) {
      Moves.Position inside = ofElements(position);
      return new Value.ListOf(value.elements().stream().map(part -> add(part, inside)).toList());
    }
    Attributes.Builder parts = Attributes.builder(value.fields().size());
    value
        .fields()
        .forEach(
            (name, part) ->
                parts.put(name, add(part, new Moves.Position(position.container(), name, true))));
    return parts.build();
  }

  /** A list inside a list has no identity, so its elements count as those of the outer one. */
  private static Moves.Position ofElements(Moves.Position list) {
    return list.key() == null ? list : new Moves.Position(list.container(), null, true);
  }

  private void remove(Place place, Moves.Position position) {
    remove(place, position, Identity.of(place.source()) != null);
  }

  /** Notes a value that left its place, and its parts. Returns whether it has more to pass on. */
  private boolean remove(Place place, Moves.Position position, boolean identified) {
    if (given.wasReturned(place)) {
      return true;
    }
    if (!place.isMap() && !place.isCollection()) {
      return false;
    }
    if (!position.nested()) {
      overwrites.remove(place);
      if (place.source().isElement()) {
        given.checkRemoval(place);
      }
    }
    boolean innerList = place.isCollection() && position.key() == null;
    boolean hasUnknown = aliases.hasUnknown(place);
    if (!hasUnknown) {
      moves.removePlain(place);
    } else if (!innerList || !StoredElements.of(place).unread().isEmpty()) {
      moves.remove(place, position, identified);
    }
    if (hasUnknown && place.isMap()) {
      aliases
          .storedNames(place)
          .forEach(
              (storedName, name) ->
                  remove(
                      place.field(storedName, name), new Moves.Position(place.path(), name, true)));
    } else if (hasUnknown || innerList) {
      aliases.parts(place).forEach(element -> remove(element, ofElements(position)));
    }
    return hasUnknown;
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
