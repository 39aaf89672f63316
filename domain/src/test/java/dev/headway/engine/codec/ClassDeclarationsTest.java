package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.codec.Upcaster;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Id;
import dev.headway.state.Retired;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Ids and retired fields that classes declare, in sealed families and for codecs that do not know
 * them.
 */
class ClassDeclarationsTest {
  sealed interface Payment {}

  @Retired("pin")
  record Card(@Id String number, long cents, int count, List<Tag> tags) implements Payment {}

  record Cash(long cents, long count) implements Payment {}

  @Retired("secret")
  record Tag(@Id String name, String label) {}

  record Payments(List<Payment> all) {}

  record Tags(List<Tag> tags) {}

  private static final Codec<Payments> PAYMENTS = Codecs.of(Payments.class);

  /** Like a mapper, it declares nothing itself. */
  private static final Codec<Tags> MAPPED =
      Codecs.ofMaps(
          tags -> PlainValues.toMap(Codecs.of(Tags.class).encode(tags)),
          map -> Codecs.of(Tags.class).decode(PlainValues.fromMap(map, null)));

  @Test
  void aFamilyHasTheDeclarationsOfEachValuesMember() {
    FieldRules rules = Codecs.of(Payment.class).rules();
    Attributes card = state("{@type: Card}");

    assertThat(rules.ids(card)).containsExactly("number");
    assertThat(rules.retired(card)).containsExactly("pin");
    assertThat(rules.field(card, "tags").element().ids(Attributes.EMPTY)).containsExactly("name");
    for (String other : List.of("{@type: Cash}", "{@type: Future}", "{}")) {
      assertThat(rules.ids(state(other))).isEmpty();
    }
  }

  @Test
  void aFieldOfAFamilyHasATypeOnlyIfItsMembersAgree() {
    FieldRules rules = Codecs.of(Payment.class).rules();

    assertThat(rules.javaType("cents")).contains(long.class);
    assertThat(rules.javaType("count")).contains(Object.class);
    assertThat(rules.javaType("missing")).isEmpty();
  }

  @Test
  void aPathMayLeadToAFieldOfAnyMemberOrToTheTypesName() {
    Codec<Payments> codec = Codecs.identifying(PAYMENTS, "all[].cents", "all[].@type");

    assertStores(
        codec,
        "{all: [{@type: Cash, cents: 1, count: 1, extra: 7}]}",
        all -> new Payments(List.of(new Cash(1, 2))),
        "{all: [{@type: Cash, cents: 1, count: 2, extra: 7}]}");
    assertThatThrownBy(() -> Codecs.identifying(PAYMENTS, "all[].missing"))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aMapperHonoursTheIdsAndRetiredFieldsOfAListsElements() {
    assertStores(
        MAPPED,
        "{tags: [{name: a, label: x, secret: 1, extra: 2}, {name: b, secret: 3}], secret: 4}",
        tags -> new Tags(List.of(new Tag("b", null), new Tag("a", "y"))),
        "{tags: [{name: b}, {name: a, label: y, extra: 2}], secret: 4}");
  }

  @Test
  void aRenameToANameThatAMapperDoesNotReadFailsOnTheFirstStateThatHasTheField() {
    Codec<Tags> misspelt = Codecs.renaming(MAPPED, "tags[].caption", "lable");
    Attributes stored = state("{tags: [{name: a, caption: x}]}");

    assertThat(misspelt.decode(state("{tags: [{name: a}]}")).tags()).hasSize(1);
    assertThatThrownBy(() -> misspelt.decode(stored))
        .hasMessageContaining("renamed to 'tags.lable', which the codec does not read");
    assertThat(Codecs.renaming(MAPPED, "tags[].caption", "label").decode(stored).tags())
        .containsExactly(new Tag("a", "x"));
  }

  @Test
  void aFieldThatIsBeingRenamedKeepsItsIdAndMayBeStoredUnderBothNames() {
    Codec<Tags> codec = Codecs.preparingRename(Codecs.of(Tags.class), "tags[].key", "name");

    assertStores(
        codec,
        "{tags: [{key: a, name: a, extra: 1}]}",
        tags -> new Tags(List.of(new Tag("a", "y"))),
        "{tags: [{key: a, label: y, extra: 1}]}");
  }

  @Test
  void anUpcasterBesideARenameKeepsTheWrittenNameAndTheTypesOfFields() {
    Codec<Cash> codec =
        Codecs.retiring(
            Codecs.upcasting(
                Codecs.preparingRename(Codecs.of(Cash.class), "amount", "cents"),
                Upcaster.rename("number", "count")),
            "pin");

    assertStores(
        codec,
        "{cents: 1, number: 2, extra: 3}",
        cash -> new Cash(5, 2),
        "{@schema: 2, amount: 5, count: 2, extra: 3}");
    assertThat(codec.rules().javaType("amount")).contains(long.class);
  }

  @Test
  void anOptionalPassesOnTheDeclarationsOfItsContent() {
    record Maybe(Optional<Card> card, Optional<List<Tag>> tags) {}
    FieldRules rules = Codecs.of(Maybe.class).rules();
    FieldRules card = rules.field(Attributes.EMPTY, "card");

    assertThat(card.ids(Attributes.EMPTY)).containsExactly("number");
    assertThat(card.retired(Attributes.EMPTY)).containsExactly("pin");
    assertThat(card.field(Attributes.EMPTY, "tags").element().ids(Attributes.EMPTY))
        .containsExactly("name");
    assertThat(rules.field(Attributes.EMPTY, "tags").element().ids(Attributes.EMPTY))
        .containsExactly("name");
    assertThat(Stream.of("cents", "missing").filter(name -> card.mayWrite(List.of(name))))
        .containsExactly("cents");
  }
}
