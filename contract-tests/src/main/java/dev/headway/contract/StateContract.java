package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a state may hold, and what becomes of it in storage. */
abstract class StateContract extends Fixture {
  record Money(BigDecimal amount) {}

  record Note(String text) {}

  record Line(String sku, Optional<String> remark) {}

  @SuppressWarnings("ArrayRecordComponent") // Users store byte arrays.
  record Order(
      UUID id,
      byte[] seal,
      boolean paid,
      double weight,
      Instant at,
      DayOfWeek day,
      Set<String> tags,
      Set<Integer> none,
      List<Line> lines,
      Map<String, BigInteger> totals,
      @Nullable String missing) {}

  record OldLine(String sku) {}

  record OldCart(int size, List<OldLine> lines) {}

  record NewCart(int size, List<Line> lines, String coupon) {}

  StateContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void everyKindOfValueComesBackFromTheHeadAndFromHistory() {
    Records<Order> orders = headway.records("ORDER", Order.class);
    Order order =
        new Order(
            new UUID(1, 2),
            new byte[] {0, -1},
            true,
            0.1,
            Instant.parse("2027-01-02T07:00:00.000000001Z"),
            DayOfWeek.MONDAY,
            Set.of("b", "a", "👛"),
            Set.of(),
            List.of(new Line("", Optional.empty()), new Line("x", Optional.of("y"))),
            Map.of("a.b #c", BigInteger.TEN.pow(100)),
            null);

    orders.create("o1", order);
    assertThat(orders.get("o1").orElseThrow().state()).usingRecursiveComparison().isEqualTo(order);
    orders.update("o1", same -> same);
    headway.flush();

    assertThat(orders.version("o1", 1).orElseThrow().state())
        .usingRecursiveComparison()
        .isEqualTo(order);
  }

  @Test
  void numbersAreExactKeepTheirScaleAndAreNeverRounded() {
    Records<Money> money = headway.records("MONEY", Money.class);
    money.create("big", new Money(new BigDecimal("12345678901234567.89")));
    money.update("big", m -> new Money(m.amount().add(new BigDecimal("0.01"))));
    Version<Money> written = money.create("scaled", new Money(new BigDecimal("10.50")));

    assertThat(money.get("big").orElseThrow().state().amount())
        .isEqualTo(new BigDecimal("12345678901234567.90"));
    assertThat(written.state().amount()).isEqualTo(new BigDecimal("10.50"));
    assertThat(money.get("scaled")).contains(written);
    assertThatThrownBy(() -> money.create("long", new Money(new BigDecimal("1".repeat(39)))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("MONEY#long", "amount", "38");
  }

  @Test
  void aDecimalIsDividedAtItsStoredScale() {
    headway.records("MONEY", Money.class).create("m1", new Money(new BigDecimal("10.00")));
    Records<Money> money = another().records("MONEY", Money.class);

    money.update(
        "m1", m -> new Money(m.amount().divide(BigDecimal.valueOf(3), RoundingMode.HALF_EVEN)));
    money.update("m1", m -> new Money(m.amount().setScale(4)));

    assertThat(money.version("m1", 2).orElseThrow().state().amount())
        .isEqualTo(new BigDecimal("3.33"));
    assertThat(money.get("m1").orElseThrow().state().amount()).isEqualTo(new BigDecimal("3.3300"));
    assertThat(money.diff("m1", 2, 3)).isEmpty();
  }

  @Test
  void aStateIsLimitedByItsBytes() {
    Records<Note> notes = headway.records("NOTE", Note.class);
    notes.create("n1", new Note("a".repeat(399_000)));
    notes.update("n1", note -> new Note("b"));
    notes.update("n1", note -> new Note("c".repeat(399_000)));

    assertThatThrownBy(() -> notes.update("n1", note -> new Note("財".repeat(140_000))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("NOTE#n1", "400000");
    assertThat(notes.history("n1").stream().map(version -> version.state().text().charAt(0)))
        .containsExactly('a', 'b', 'c');
  }

  @Test
  void theMostFieldsCanAllBeReplacedAtOnce() {
    Records<Attributes> raw = headway.records("RAW", new Verbatim());
    raw.create("r1", fields("first name ", 250));
    raw.update("r1", state -> fields("#second.name", 250));

    assertThat(raw.history("r1").stream().map(Version::state))
        .containsExactly(fields("first name ", 250), fields("#second.name", 250));
    assertThatThrownBy(() -> raw.update("r1", state -> fields("f", 251)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("250");
  }

  @Test
  void aFieldIsRefusedIfTheStoreReservesItsNameAndKeptIfNot() {
    Records<Attributes> raw = headway.records("RAW", new Verbatim());
    for (String name : List.of("PK", "SK", "Latest", "GSI1PK", "hw_commit", "id")) {
      Attributes state = Attributes.builder(1).put(name, "x").build();
      if (storage.versions().reserves(name)) {
        assertThatThrownBy(() -> raw.create("r1", state))
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContainingAll("RAW#r1", name);
      } else {
        raw.create(name, state);
        assertThat(raw.get(name).orElseThrow().state()).isEqualTo(state);
      }
    }
    assertThat(raw.get("r1")).isEmpty();
  }

  @Test
  void anOldDeploymentKeepsANewOnesFields() {
    Records<NewCart> newer = another().records("CART", NewCart.class);
    Line remarked = new Line("tea", Optional.of("green"));
    newer.create("c1", new NewCart(1, List.of(remarked), "SPRING"));

    headway
        .records("CART", OldCart.class)
        .update("c1", cart -> new OldCart(2, List.of(new OldLine("jam"), cart.lines().get(0))));

    assertThat(newer.get("c1").orElseThrow().state())
        .isEqualTo(new NewCart(2, List.of(new Line("jam", Optional.empty()), remarked), "SPRING"));
  }

  @Test
  void aMissingPrimitiveIsAnErrorThatNamesTheField() {
    headway.records("WALLET", Note.class).create("w1", new Note("no balance"));

    assertThatThrownBy(() -> wallets.get("w1"))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContainingAll("WALLET#w1", "balance");
    assertThatThrownBy(() -> wallets.update("w1", Wallet.deposit(1)))
        .isInstanceOf(UnreadableStateException.class);
  }

  private static Attributes fields(String prefix, int count) {
    Attributes.Builder builder = Attributes.builder(count);
    IntStream.range(0, count).forEach(i -> builder.put(prefix + i, i));
    return builder.build();
  }

  private static final class Verbatim implements Codec<Attributes> {
    @Override
    public Attributes encode(Attributes value) {
      return value;
    }

    @Override
    public Attributes decode(Attributes attributes) {
      return attributes;
    }
  }
}
