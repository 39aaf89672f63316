package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.assertRefuses;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.rebuilding;
import static dev.headway.engine.codec.Rewrites.untyped;
import static dev.headway.engine.codec.Rewrites.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Id;
import dev.headway.state.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Where unknown fields go when only its content shows which stored value a new object is. */
class RebuiltValuesTest {
  record Address(String street) {}

  record Person(String name, Address address) {}

  record Book(
      Address home,
      Address work,
      List<Address> past,
      List<Address> spare,
      List<Person> people,
      Map<String, Address> byKey) {}

  private static final Codec<Book> BOOK = Codecs.of(Book.class);

  @Test
  void aPartOfARemovedValueTakesItsFieldsAlong() {
    assertWrite(
        "{people: [{name: ann, address: {street: a, extra: 1}}]}",
        "{past: [{street: a}]}",
        "{past: [{street: a, extra: 1}]}");
  }

  @Test
  void aValueThatBecomesPartOfANewOneTakesItsFieldsAlong() {
    assertWrite(
        "{past: [{street: a, extra: 1}]}",
        "{people: [{name: ann, address: {street: a}}]}",
        "{people: [{name: ann, address: {street: a, extra: 1}}]}");
  }

  @Test
  void equalPartsOfTwoDifferentValuesShareNothing() {
    Codec<Book> codec = Codecs.identifying(BOOK, "people[].name");
    String next = "{people: [{name: bob, address: {street: a}}]}";

    assertThat(
            update(
                codec,
                full("{people: [{name: ann, address: {street: a, extra: 1}}]}"),
                rebuilding(codec, next)))
        .isEqualTo(full(next));
  }

  @Test
  void aValueThatArrivesTwiceIsRefused() {
    assertUnclear(
        "{past: [{street: a, extra: 1}]}", "{spare: [{street: a}, {street: a}]}", "past[0]");
  }

  @Test
  void aValueCanBeRemovedWhileAnotherMovesIntoItsList() {
    assertWrite(
        "{past: [{street: a, extra: 1}], spare: [{street: b}]}",
        "{past: [{street: b}]}",
        "{past: [{street: b}]}");
  }

  @Test
  void aNewElementMayBeAnEditOfARemovedOneEvenIfItEqualsAnother() {
    assertUnclear(
        "{past: [{street: a, extra: 1}], spare: [{street: b}]}",
        "{past: [{street: b}], spare: [{street: b}]}",
        "past[0]");
  }

  @Test
  void aValueCanBeRemovedWhileAnotherIsCopiedIntoAField() {
    String next = "{work: {street: b}, spare: [{street: b}]}";

    assertWrite("{past: [{street: a, extra: 1}], spare: [{street: b}]}", next, next);
  }

  @Test
  void aMapCanLoseOneKeyAndGainAnotherWithAnUnrelatedValue() {
    assertWrite(
        "{byKey: {j: {street: a, extra: 1}}}",
        "{byKey: {k: {street: b}}}",
        "{byKey: {k: {street: b}}}");
  }

  @Test
  void anEditedFieldKeepsItsUnknownFieldsUnlessItsOldValueTurnsUpElsewhere() {
    String stored = "{home: {street: a, extra: 1}, past: []}";

    assertWrite(stored, "{home: {street: b}}", "{home: {street: b, extra: 1}}");
    assertUnclear(stored, "{home: {street: b}, past: [{street: a}]}", "home");
    assertUnclear(stored, "{home: {street: b}, work: {street: a}}", "home");
  }

  @Test
  void aFieldIsNotEditedWhileItsOwnObjectMovesElsewhere() {
    String stored = "{home: {street: a, extra: 1}, past: []}";
    Address next = new Address("b");

    assertRefuses(
        BOOK,
        stored,
        old -> new Book(next, old.home(), List.of(), List.of(), List.of(), Map.of()),
        "'home'",
        "unclear");
    assertRefuses(
        BOOK,
        stored,
        old -> new Book(next, null, List.of(old.home()), List.of(), List.of(), Map.of()),
        "'home'",
        "unclear");
  }

  @Test
  void aFieldDoesNotTakeTheValueOfARemovedElementThatHasUnknownFields() {
    assertUnclear(
        "{home: {street: a}, past: [{street: b, extra: 1}]}", "{home: {street: b}}", "past[0]");
  }

  @Test
  void anAddedTwinLeavesTheUnknownFieldsWithTheElementThatStayedInPlace() {
    assertWrite(
        "{past: [{street: b}, {street: a, extra: 1}]}",
        "{past: [{street: a}, {street: b}, {street: a}]}",
        "{past: [{street: a}, {street: b}, {street: a, extra: 1}]}");
    assertWrite(
        "{past: [{street: a, extra: 1}]}",
        "{past: [{street: a}, {street: a}]}",
        "{past: [{street: a, extra: 1}, {street: a}]}");
  }

  @Test
  void withoutClassesAnElementMayBeAnEditOfAnyInItsListButOnlyOfALookAlikeInAnother() {
    String stored = "{a: [{street: x, extra: 1}], b: []}";
    String unrelated = "{a: [], b: [{phone: y}]}";

    assertRefuses(
        untyped(), stored, rebuilding(untyped(), "{a: [{phone: y}], b: []}"), "a[0]", "unclear");
    assertRefuses(
        untyped(), stored, rebuilding(untyped(), "{a: [], b: [{street: y}]}"), "a[0]", "unclear");
    assertStores(untyped(), stored, rebuilding(untyped(), unrelated), unrelated);
  }

  @Test
  void anEditThatAlsoSetsAnEmptyFieldIsStillSuspectedByItsClass() {
    assertUnclear("{past: [{extra: 1}]}", "{spare: [{street: b}]}", "past[0]");
  }

  @Test
  void anUnknownFieldDeepInsideAnElementNeedsAnIdToo() {
    assertRefuses(
        untyped(),
        "{a: [{name: x, inner: [{street: y, extra: 1}]}]}",
        rebuilding(untyped(), "{a: [{name: z, inner: [{street: y}]}]}"),
        "a[0]",
        "unclear");
  }

  @Test
  void aValueThatAGivenObjectReplacesCanBeRebuiltElsewhere() {
    assertThat(
            update(
                BOOK,
                full("{home: {street: a, extra: 1}, work: {street: b, extra: 2}}"),
                old ->
                    new Book(
                        old.work(),
                        null,
                        List.of(new Address("a")),
                        List.of(),
                        List.of(),
                        Map.of())))
        .isEqualTo(full("{home: {street: b, extra: 2}, past: [{street: a, extra: 1}]}"));
  }

  @Test
  void aRebuiltTwinGetsTheFieldsThatNoGivenObjectHasTaken() {
    assertThat(
            update(
                BOOK,
                full("{past: [{street: a, extra: 1}, {street: a, extra: 2}]}"),
                old ->
                    new Book(
                        null,
                        null,
                        List.of(new Address("a"), old.past().get(0)),
                        List.of(),
                        List.of(),
                        Map.of())))
        .isEqualTo(full("{past: [{street: a, extra: 2}, {street: a, extra: 1}]}"));
  }

  @Test
  void aValueWithAnIdCanMoveToAnotherListAndGainAFieldAtOnce() {
    record Named(@Id String name, String street) {}
    record Lists(List<Named> a, List<Named> b) {}
    Codec<Lists> lists = Codecs.of(Lists.class);

    assertStores(
        lists,
        "{a: [{name: x, extra: 1}], b: []}",
        rebuilding(lists, "{b: [{name: x, street: y}]}"),
        "{a: [], b: [{name: x, street: y, extra: 1}]}");
  }

  private static void assertWrite(String stored, String next, String expected) {
    assertThat(update(BOOK, full(stored), rebuilding(BOOK, next))).isEqualTo(full(expected));
  }

  private static void assertUnclear(String stored, String next, String path) {
    assertThatThrownBy(() -> update(BOOK, full(stored), rebuilding(BOOK, next)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("'" + path + "'", "[extra]", "unclear");
  }

  /** Returns a stored book, with the empty collections that the literal leaves out. */
  private static Attributes full(String literal) {
    Map<String, Value> fields =
        new HashMap<>(state("{past: [], spare: [], people: [], byKey: {}}").toMap());
    fields.putAll(state(literal).toMap());
    return Attributes.of(fields);
  }
}
