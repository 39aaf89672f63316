package dev.headway.engine.codec;

import static dev.headway.engine.codec.Rewrites.alias;
import static dev.headway.engine.codec.Rewrites.assertRefuses;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.converting;
import static dev.headway.engine.codec.Rewrites.field;
import static dev.headway.engine.codec.Rewrites.reading;
import static dev.headway.engine.codec.Rewrites.rebuilding;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.codec.Codecs;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Id;
import dev.headway.state.Value;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Stored fields that a codec reads, but writes under another name. */
class AliasesTest {
  record Person(String name, int age) {}

  record Team(List<Person> people) {}

  record Node(@Id int id, String name, List<Node> children) {}

  private static final Codec<Person> PERSON = reading(Person.class, alias("fullName", "name"));
  private static final Codec<Team> TEAM = reading(Team.class, alias("fullName", "name"));

  @Test
  void aChangedFieldIsWrittenUnderTheNameThatItIsStoredBy() {
    assertStores(
        PERSON,
        "{fullName: ann, age: 1, extra: 7}",
        p -> new Person("bob", 1),
        "{fullName: bob, age: 1, extra: 7}");
  }

  @Test
  void anUnchangedFieldGetsNoSecondName() {
    assertStores(
        PERSON, "{fullName: ann, age: 1}", p -> new Person("ann", 2), "{fullName: ann, age: 2}");
  }

  @Test
  void aClearedFieldKeepsItsStoredNameForItsNextValue() {
    assertStores(
        PERSON, "{fullName: ann, age: 1}", p -> new Person(null, 1), "{fullName: null, age: 1}");
    assertStores(
        PERSON, "{fullName: null, age: 1}", p -> new Person("bob", 1), "{fullName: bob, age: 1}");
  }

  @Test
  void aClearedFieldThatHasNoOtherNameIsLeftOut() {
    assertStores(
        PERSON, "{name: ann, age: 1, extra: 7}", p -> new Person(null, 1), "{age: 1, extra: 7}");
  }

  @Test
  void aFieldThatIsStoredUnderBothNamesIsChangedUnderBoth() {
    assertStores(
        PERSON,
        "{fullName: ann, name: ann, age: 1}",
        p -> new Person("bob", 1),
        "{fullName: bob, name: bob, age: 1}");
  }

  @Test
  void aFieldWhoseTwoNamesDisagreeCannotBeChangedButOthersCan() {
    String stored = "{fullName: ann, name: eve, age: 1}";

    assertRefuses(
        PERSON, stored, p -> new Person("bob", 1), "[fullName, name]", "different values");
    assertStores(
        PERSON, stored, p -> new Person(p.name(), 2), "{fullName: ann, name: eve, age: 2}");
  }

  @Test
  void aFieldThatIsComputedFromAStoredOneCannotBeChangedButOthersCan() {
    Codec<Person> codec =
        reading(
            Person.class,
            map ->
                map.get("born") == null
                    ? map
                    : map.with("age", Value.Num.of(2027 - map.number("born"))));
    String stored = "{name: ann, born: 2000}";

    assertRefuses(
        codec,
        stored,
        p -> new Person("ann", 28),
        "'age'",
        "computes it from the stored field 'born'");
    assertStores(codec, stored, p -> new Person("bob", p.age()), "{name: bob, born: 2000}");
  }

  @Test
  void aWriteIsRefusedIfAKeptFieldWouldChangeHowItIsRead() {
    Codec<Person> codec =
        reading(
            Person.class,
            map -> map.text("name").equals("hidden") ? alias("shownAge", "age").apply(map) : map);

    assertRefuses(
        codec,
        "{name: ann, age: 30, shownAge: 20}",
        p -> new Person("hidden", 30),
        "'age'",
        "would not be read back");
  }

  @Test
  void anElementThatHasOnlyAliasesNeedsNoIdAndKeepsItsStoredNames() {
    assertStores(
        TEAM,
        "{people: [{fullName: ann, age: 1}]}",
        team -> new Team(List.of(new Person("bob", 2), new Person("eve", 3))),
        "{people: [{fullName: bob, age: 2}, {name: eve, age: 3}]}");
  }

  @Test
  void anUnknownFieldBesideAnAliasStillNeedsAnId() {
    assertRefuses(
        TEAM,
        "{people: [{fullName: ann, age: 1, extra: 7}]}",
        team -> new Team(List.of(new Person("bob", 2))),
        "people[0]",
        "Declare an id");
  }

  @Test
  void aNameCanBeAnAliasAtOneDepthAndUnknownAtAnother() {
    Codec<Node> codec =
        converting(
            Codecs.of(Node.class),
            field(
                "children",
                children ->
                    new Value.ListOf(
                        ValueOrder.elements(children).stream()
                            .map(child -> alias("fullName", "name").apply((Attributes) child))
                            .toList())));
    String tree = "{id: 1, %s, children: [{id: 2, %s, children: [{id: 3, %s, children: []}]}]}";

    assertStores(
        codec,
        tree.formatted("fullName: a", "fullName: b", "fullName: c"),
        rebuilding(codec, tree.formatted("name: x", "name: y", "name: z")),
        tree.formatted("fullName: a, name: x", "fullName: y", "fullName: c, name: z"));
  }

  @Test
  void aRevertDoesNotTakeTheCurrentStatesAliasForAnUnknownField() {
    assertThat(
            Rewrites.checked(PERSON)
                .revert(
                    "r",
                    Literals.state("{name: ann, age: 1}"),
                    Literals.state("{fullName: bob, age: 2, extra: 7}"))
                .attributes())
        .isEqualTo(Literals.state("{name: ann, age: 1, extra: 7}"));
  }

  @Test
  void anAliasIsFoundOnceForAllElements() {
    AtomicInteger decodes = new AtomicInteger();
    Codec<Team> counting =
        converting(
            TEAM,
            stored -> {
              decodes.incrementAndGet();
              return stored;
            });
    String people =
        IntStream.range(0, 200)
            .mapToObj("{fullName: p, age: %s}"::formatted)
            .collect(Collectors.joining(","));

    assertStores(
        counting, "{people: [" + people + "]}", team -> new Team(List.of()), "{people: []}");
    assertThat(decodes).hasValueLessThan(30);
  }
}
