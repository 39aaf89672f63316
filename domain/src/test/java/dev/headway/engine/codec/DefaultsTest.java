package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.alias;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.converting;
import static dev.headway.engine.codec.Rewrites.reading;
import static dev.headway.engine.codec.Rewrites.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Fields that an item lacks, and for which the codec has a default, beside fields that it does not
 * write.
 */
class DefaultsTest {
  enum Tier {
    BASIC,
    GOLD
  }

  record Plan(int seats, int limit, boolean active, String currency, Tier tier, List<String> days) {
    Plan withOneMoreSeat() {
      return new Plan(seats + 1, limit, active, currency, tier, days);
    }
  }

  record Order(int price, int total, String note) {}

  record Ticket(String id, int seats) {}

  private static final Attributes DEFAULTS =
      state("{limit: 10, active: true, currency: EUR, tier: BASIC, days: [mon, tue]}");
  private static final Codec<Plan> PLAN = reading(Plan.class, DefaultsTest::withDefaults);

  @Test
  void defaultsAreWrittenBesideAnUnknownField() {
    assertThat(update(PLAN, state("{seats: 1, extra: 7}"), Plan::withOneMoreSeat))
        .isEqualTo(withDefaults(state("{seats: 2, extra: 7}")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"limit", "active", "currency"})
  void anUnknownFieldThatEqualsADefaultIsNotTakenForItsAlias(String name) {
    Attributes stored = state("{seats: 1}").with("extra", DEFAULTS.get(name));

    assertThat(update(PLAN, stored, Plan::withOneMoreSeat))
        .isEqualTo(withDefaults(stored.with("seats", Value.Num.of(2))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"limit", "active", "currency", "tier", "days"})
  void anAliasThatHoldsTheDefaultGetsNoSecondName(String name) {
    Codec<Plan> codec = converting(PLAN, alias("former", name));
    Attributes stored = state("{seats: 1}").with("former", DEFAULTS.get(name));

    assertThat(update(codec, stored, Plan::withOneMoreSeat))
        .isEqualTo(withDefaults(stored.with("seats", Value.Num.of(2))).with(name, null));
  }

  @Test
  void anEmptyDefaultIsLeftOutOnlyBesideAnUnknownField() {
    Codec<Order> codec =
        reading(
            Order.class,
            map -> map.get("total") == null ? map.with("total", Value.Num.of(0)) : map);

    assertStores(
        codec, "{price: 1, extra: 7}", order -> new Order(2, 0, null), "{price: 2, extra: 7}");
    assertStores(codec, "{price: 1}", order -> new Order(2, 0, null), "{price: 2, total: 0}");
  }

  @Test
  void anEmptyDefaultIsWrittenIfItWouldOtherwiseChangeAndAnAliasIsStillNotDoubled() {
    Codec<Order> codec =
        reading(
            Order.class,
            map ->
                alias("remark", "note")
                    .apply(map.get("total") == null ? map.with("total", map.get("price")) : map));

    assertStores(
        codec,
        "{price: 0, remark: a}",
        order -> new Order(5, 0, "a"),
        "{price: 5, total: 0, remark: a}");
  }

  @Test
  void aDefaultThatDiffersEachTimeIsNotTakenToBeComputedFromAnUnknownField() {
    AtomicInteger ids = new AtomicInteger();
    Codec<Ticket> codec =
        reading(
            Ticket.class,
            map ->
                map.get("id") == null
                    ? map.with("id", new Value.Text("t" + ids.incrementAndGet()))
                    : map);

    assertStores(
        codec,
        "{seats: 1, extra: 7}",
        ticket -> new Ticket("mine", 1),
        "{id: mine, seats: 1, extra: 7}");
  }

  private static Attributes withDefaults(Attributes stored) {
    Map<String, Value> fields = new HashMap<>(DEFAULTS.toMap());
    fields.putAll(stored.toMap());
    return Attributes.of(fields);
  }
}
