package dev.headway.engine.codec;

import static dev.headway.engine.codec.Rewrites.assertRefuses;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.converting;
import static dev.headway.engine.codec.Rewrites.field;
import static dev.headway.engine.codec.Rewrites.reading;
import static dev.headway.engine.codec.Rewrites.rebuilding;
import static dev.headway.engine.codec.Rewrites.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.codec.Codecs;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Id;
import dev.headway.state.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Unknown fields in lists that the codec sorts, filters or otherwise changes as it reads them. */
class StoredElementsTest {
  record Part(String name) {}

  record Item(@Id int id, String label, List<Part> parts) {}

  record Cart(List<Item> items) {}

  record Shop(List<Cart> carts) {}

  private static final Codec<Cart> CART = Codecs.of(Cart.class);

  /** This codec cannot be asked what it makes of one element. */
  private static final Codec<Cart> AT_LEAST_TWO =
      converting(
          CART,
          cart -> {
            if (ValueOrder.elements(cart.get("items")).size() < 2) {
              throw new IllegalArgumentException("too few items");
            }
            return cart;
          });

  private static final UnaryOperator<Attributes> BY_ID =
      items(all -> all.sorted(Comparator.comparing(item -> item.number("id"))));
  private static final UnaryOperator<Attributes> WITHOUT_FUTURE =
      items(all -> all.filter(item -> !item.text("label").equals("future")));
  private static final UnaryOperator<Attributes> LOWER_CASE =
      items(
          all ->
              all.map(
                  item ->
                      item.with(
                          "label", new Value.Text(item.text("label").toLowerCase(Locale.ROOT)))));

  @Test
  void elementsThatTheCodecDropsStayAtTheEnd() {
    assertStores(
        converting(CART, WITHOUT_FUTURE),
        "{items: [{id: 1, label: future}, {id: 2, label: a, parts: []}]}",
        rebuilding(CART, "{items: [{id: 2, label: a}, {id: 3, label: b}]}"),
        "{items: [{id: 2, label: a, parts: []}, {id: 3, label: b, parts: []}, {id: 1, label: future}]}");
  }

  @Test
  void aValueWithDroppedElementsNeedsAnIdToBeEdited() {
    Codec<Shop> codec = reading(Shop.class, WITHOUT_FUTURE);

    assertRefuses(
        codec,
        "{carts: [{items: [{id: 1, label: future}]}]}",
        rebuilding(codec, "{carts: [{items: [{id: 2, label: a}]}]}"),
        "carts[0]",
        "Declare an id");
  }

  @Test
  void sortedAndConvertedElementsKeepTheirOwnFields() {
    assertStores(
        converting(converting(CART, BY_ID), LOWER_CASE),
        "{items: [{id: 2, label: B, extra: 2}, {id: 1, label: A, extra: 1}]}",
        rebuilding(CART, "{items: [{id: 1, label: a}, {id: 2, label: c}]}"),
        "{items: [{id: 1, label: A, extra: 1}, {id: 2, label: c, extra: 2}]}");
  }

  @Test
  void convertedElementsThatKeepTheirOrderArePairedByPosition() {
    assertStores(
        converting(AT_LEAST_TWO, LOWER_CASE),
        "{items: [{id: 2, label: B, extra: 2}, {id: 1, label: A, extra: 1}]}",
        rebuilding(CART, "{items: [{id: 1, label: a}, {id: 2, label: c}]}"),
        "{items: [{id: 1, label: A, extra: 1}, {id: 2, label: c, extra: 2}]}");
  }

  @Test
  void sortedElementsThatCannotBeReadAloneArePairedByTheFieldsThatBothHave() {
    assertStores(
        converting(AT_LEAST_TWO, BY_ID),
        "{items: [{id: 2, parts: [{name: p, extra: 3}], extra: 2}, {id: 1, extra: 1}]}",
        rebuilding(CART, "{items: [{id: 1, label: a}, {id: 2, parts: [{name: p}]}]}"),
        "{items: [{id: 1, label: a, extra: 1}, {id: 2, parts: [{name: p, extra: 3}], extra: 2}]}");
  }

  @Test
  void sortedElementsThatDifferOnlyDeepInsideAreToldApart() {
    Codec<Cart> codec =
        converting(
            AT_LEAST_TWO,
            items(all -> all.sorted(Comparator.comparing(item -> item.get("parts").toString()))));

    assertStores(
        codec,
        "{items: [{id: 1, parts: [{name: q, extra: 2}]}, {id: 1, parts: [{name: p, extra: 1}]}]}",
        rebuilding(
            CART,
            "{items: [{id: 1, parts: [{name: p}]}, {id: 1, parts: [{name: q}]}, {id: 2, parts: [{name: r}]}]}"),
        "{items: [{id: 1, parts: [{name: p, extra: 1}]}, {id: 1, parts: [{name: q, extra: 2}]}, {id: 2, parts: [{name: r}]}]}");
  }

  @Test
  void elementsThatCannotBePairedAreRefusedOnlyIfTheyHaveUnknownFields() {
    Codec<Cart> codec = converting(converting(AT_LEAST_TWO, BY_ID), LOWER_CASE);
    String next = "{items: [{id: 1, label: a, parts: []}, {id: 2, label: c, parts: []}]}";
    String stored = "{items: [{id: 2, label: B, parts: [%s]}, {id: 1, label: A, parts: []}]}";

    assertRefuses(
        codec,
        stored.formatted("{name: p, extra: 1}"),
        rebuilding(CART, next),
        "'items'",
        "cannot be matched");
    assertStores(codec, stored.formatted("{name: p}"), rebuilding(CART, next), next);
  }

  @Test
  void aListThatIsNotChangedStaysInItsStoredOrder() {
    String stored = "{items: [{id: 2, extra: 2}, {id: 1, extra: 1}]}";

    assertStores(
        converting(CART, BY_ID), stored, rebuilding(CART, "{items: [{id: 1}, {id: 2}]}"), stored);
  }

  @Test
  void elementsThatAreReadAsOneAreKeptOrRemovedTogether() {
    Codec<Cart> codec =
        converting(CART, items(all -> all.map(item -> item.with("extra", null)).distinct()));
    String twins = "{id: 1, parts: [], extra: 1}, {id: 1, parts: [], extra: 2}";
    String stored = "{items: [" + twins + ", {id: 2, parts: []}]}";

    assertStores(codec, stored, rebuilding(CART, "{items: [{id: 1}]}"), "{items: [" + twins + "]}");
    assertStores(
        codec, stored, rebuilding(CART, "{items: [{id: 2}]}"), "{items: [{id: 2, parts: []}]}");
  }

  @Test
  void aSetKeepsTheMembersThatTheCodecDropsAndStaysASet() {
    record Flags(Set<String> names, Set<Integer> codes) {}
    Codec<Flags> all = Codecs.of(Flags.class);
    Codec<Flags> older =
        converting(
            all,
            stored -> {
              Flags flags = all.decode(stored);
              flags.names().remove("future");
              flags.codes().remove(99);
              return all.encode(flags);
            });

    assertThat(
            update(
                older,
                all.encode(new Flags(Set.of("a", "future"), Set.of(1, 99))),
                flags -> new Flags(Set.of("b"), Set.of(1, 2))))
        .isEqualTo(all.encode(new Flags(Set.of("b", "future"), Set.of(1, 2, 99))));
  }

  @Test
  void anElementThatStandsForSeveralCannotMoveToWhereOnlyOneFits() {
    record Shelf(List<Item> items, Item first) {}
    Codec<Shelf> codec =
        converting(
            Codecs.of(Shelf.class),
            items(all -> all.map(item -> item.with("extra", null)).distinct()));

    assertRefuses(
        codec,
        "{items: [{id: 1, extra: 1}, {id: 1, extra: 2}]}",
        shelf -> new Shelf(List.of(), shelf.items().get(0)),
        "unclear");
  }

  private static UnaryOperator<Attributes> items(UnaryOperator<Stream<Attributes>> read) {
    return field(
        "items",
        list ->
            new Value.ListOf(
                read.apply(ValueOrder.elements(list).stream().map(Attributes.class::cast))
                    .toList()));
  }
}
