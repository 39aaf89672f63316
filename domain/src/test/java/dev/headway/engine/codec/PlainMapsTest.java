package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a codec through plain maps learns from the objects behind them. */
class PlainMapsTest {
  /** Stands for Jackson's, which is known by its name. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface JsonProperty {
    String value() default "";
  }

  record Tags(
      Set<String> set,
      LinkedHashSet<String> ordered,
      @JsonProperty("t") Set<String> renamed,
      @JsonProperty Set<String> marked) {}

  record Outer(Tags one, List<Tags> many) {}

  record Item(String name) {}

  record Bag(List<Item> items) {}

  @Test
  void aListThatWasMadeFromASetIsSortedAtAnyDepthUnlessItsFieldAsksForOrder() {
    LinkedHashSet<String> given = new LinkedHashSet<>(List.of("b", "a"));
    List<String> list = List.copyOf(given);
    Tags tags = new Tags(given, given, given, given);
    Map<String, Object> plain = Map.of("set", list, "ordered", list, "t", list, "marked", list);
    String expected = "{set: [a, b], ordered: [b, a], t: [a, b], marked: [a, b]}";

    assertThat(
            PlainValues.fromMap(
                Map.of("one", plain, "many", List.of(plain)), new Outer(tags, List.of(tags))))
        .isEqualTo(state("{one: %s, many: [%s]}".formatted(expected, expected)));
  }

  @Test
  void aSetOfByteArraysIsSortedToo() {
    Set<byte[]> given = new LinkedHashSet<>(List.of(new byte[] {2}, new byte[] {1}));

    assertThat(
            PlainValues.fromMap(Map.of("keys", given), null)
                .get("keys", Value.ListOf.class)
                .values())
        .containsExactly(new Value.Bytes(new byte[] {1}), new Value.Bytes(new byte[] {2}));
  }

  @Test
  void aMapOrAListThatHoldsItselfIsRefusedAtTheLimitOfDepth() {
    Map<String, Object> map = new HashMap<>();
    map.put("self", map);
    List<Object> list = new ArrayList<>();
    list.add(list);

    for (Map<String, Object> endless : List.of(map, Map.<String, Object>of("list", list))) {
      assertThatThrownBy(() -> PlainValues.fromMap(endless, null))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("32 levels deep");
    }
  }

  @Test
  void namesCountTowardsTheSizeAtWhichAConversionStops() {
    Map<String, Object> names = new HashMap<>();
    IntStream.range(0, 1000).forEach(i -> names.put(i + "x".repeat(1000), true));

    assertThatThrownBy(() -> PlainValues.fromMap(names, null))
        .hasMessageContaining("the state is over 800000 bytes");
  }

  @Test
  void givenObjectsAreFoundInAListThatTheCodecWritesInAnotherOrder() {
    Comparator<Item> byName = Comparator.comparing(Item::name);
    Codec<Bag> codec =
        Codecs.ofMaps(
            bag ->
                Map.of(
                    "items",
                    bag.items().stream()
                        .sorted(byName.reversed())
                        .map(item -> Map.of("name", item.name()))
                        .toList()),
            map ->
                new Bag(
                    ((List<?>) map.get("items"))
                        .stream()
                            .map(item -> new Item((String) ((Map<?, ?>) item).get("name")))
                            .sorted(byName)
                            .toList()));

    assertStores(
        codec,
        "{items: [{name: b, extra: 2}, {name: a, extra: 1}]}",
        bag -> new Bag(bag.items().subList(1, 2)),
        "{items: [{name: b, extra: 2}]}");
  }
}
