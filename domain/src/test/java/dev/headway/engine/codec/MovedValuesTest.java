package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Id;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Where unknown fields go when an older deployment moves or copies values. */
class MovedValuesTest {
  record Item(String id, String label, String extra) {}

  record Old(@Id String id, String label) {}

  record Other(String id, String label) {}

  record Lists(List<Item> a, List<Item> b) {}

  record OldLists(List<Old> a, List<Old> b) {}

  record MixedLists(List<Old> a, List<Other> b) {}

  record Sets(Set<Item> a, Set<Item> b) {}

  record OldSets(Set<Old> a, Set<Old> b) {}

  record Fields(Item a, Item b) {}

  record OldFields(Old a, Old b) {}

  record Maps(Map<String, Item> a, Map<String, Item> b) {}

  record OldMaps(Map<String, Other> a, Map<String, Other> b) {}

  record Rows(List<List<Item>> rows) {}

  record OldRows(List<List<Old>> rows) {}

  private static final Item DRAFT = new Item("1", "draft", "of the draft");
  private static final Item LIVE = new Item("1", "live", "of the live one");
  private static final Item TWIN = new Item(null, "twin", "first");
  private static final Item OTHER_TWIN = new Item(null, "twin", "second");

  @Property(seed = "1", tries = 500)
  void givenObjectsKeepTheirFieldsHoweverAlikeTheyLook(@ForAll Random random) {
    List<Item> items =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    new Item(
                        random.nextBoolean() ? null : "id " + random.nextInt(2),
                        "label " + random.nextInt(2),
                        random.nextInt(4) == 0 ? null : "of " + i))
            .toList();
    List<Integer> a = random.ints(random.nextInt(5), 0, 6).boxed().toList();
    List<Integer> b = random.ints(random.nextInt(5), 0, 6).boxed().toList();

    Lists after =
        update(
            new Lists(items.subList(0, 3), items.subList(3, 6)),
            OldLists.class,
            old -> {
              List<Old> all = new ArrayList<>(old.a());
              all.addAll(old.b());
              return new OldLists(pick(all, a), pick(all, b));
            });

    assertThat(after).isEqualTo(new Lists(pick(items, a), pick(items, b)));
  }

  @Test
  void setsThatShareAnIdCanBeSwapped() {
    Set<Item> first = Set.of(DRAFT, new Item("2", "x", "2"));
    Set<Item> second = Set.of(LIVE, new Item("2", "x", "other 2"));

    assertThat(update(new Sets(first, second), OldSets.class, o -> new OldSets(o.b(), o.a())))
        .isEqualTo(new Sets(second, first));
  }

  @Test
  void aCopyHasTheFieldsOfItsOriginal() {
    for (Fields before :
        List.of(new Fields(DRAFT, LIVE), new Fields(TWIN, OTHER_TWIN), new Fields(DRAFT, null))) {
      assertThat(update(before, OldFields.class, o -> new OldFields(o.a(), o.a())))
          .isEqualTo(new Fields(before.a(), before.a()));
    }
  }

  @Test
  void rebuiltValuesThatCouldBeEitherOfTwoAreRefused() {
    Old twin = new Old(null, "twin");
    Item middle = new Item(null, "middle", null);

    assertRefused(
        () ->
            update(
                new Lists(List.of(DRAFT), List.of(LIVE)),
                OldLists.class,
                o -> new OldLists(List.of(), List.of(new Old("1", "draft")))));
    assertRefused(
        () ->
            update(
                new Lists(List.of(TWIN), List.of(OTHER_TWIN)),
                OldLists.class,
                o -> new OldLists(List.of(), List.of(twin))));
    assertRefused(
        () ->
            update(
                new Lists(List.of(TWIN, middle, OTHER_TWIN), List.of()),
                OldLists.class,
                o -> new OldLists(List.of(new Old(null, "middle"), twin, twin), List.of())));
  }

  @Test
  void aValueWithoutAnIdIsNotMovedAndEditedAtOnce() {
    Maps maps = new Maps(Map.of("k", DRAFT), Map.of());

    assertRefused(
        () ->
            update(
                maps, OldMaps.class, o -> new OldMaps(Map.of(), Map.of("k", new Other("2", "x")))));
    assertRefused(
        () ->
            update(
                maps, OldMaps.class, o -> new OldMaps(Map.of("j", new Other("1", "x")), Map.of())));
    assertRefused(
        () ->
            update(
                new Fields(TWIN, null),
                OldFields.class,
                o -> new OldFields(null, new Old(null, "x"))));
  }

  @Test
  void aLookAlikeOfAnotherClassGetsNothing() {
    assertThat(
            update(
                    new Lists(List.of(TWIN), List.of()),
                    MixedLists.class,
                    o -> new MixedLists(List.of(), List.of(new Other(null, "twin"))))
                .b())
        .containsExactly(new Item(null, "twin", null));
  }

  @Test
  void idsCountInAListOfLists() {
    Rows rows = new Rows(List.of(List.of(DRAFT), Collections.emptyList()));

    assertThat(
            update(
                    rows,
                    OldRows.class,
                    o -> new OldRows(List.of(List.of(new Old("1", "edited"), new Old("2", "new")))))
                .rows())
        .containsExactly(
            List.of(new Item("1", "edited", DRAFT.extra()), new Item("2", "new", null)));
  }

  private static void assertRefused(ThrowingCallable write) {
    assertThatThrownBy(write)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("field '", "[extra]", "separate writes");
  }

  private static <E> List<E> pick(List<E> all, List<Integer> positions) {
    return positions.stream().map(all::get).toList();
  }

  @SuppressWarnings("unchecked")
  private static <N, O> N update(N before, Class<O> older, UnaryOperator<O> function) {
    Class<N> newer = (Class<N>) before.getClass();
    Attributes stored =
        Rewrites.update(Codecs.of(older), Codecs.of(newer).encode(before), function);
    return Codecs.of(newer).decode(stored);
  }
}
