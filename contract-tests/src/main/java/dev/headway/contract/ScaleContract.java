package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.WriteCall;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Inbox;
import dev.headway.records.Decision;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.Report;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A decimal comes back with its scale, from wherever it is stored. */
abstract class ScaleContract extends Fixture {
  record Money(BigDecimal amount) {}

  record Prices(
      BigDecimal base,
      long count,
      List<BigDecimal> steps,
      Set<BigDecimal> rates,
      Map<String, Money> byRegion) {}

  private static final Money TEN = new Money(new BigDecimal("10.00"));

  ScaleContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aDivisionRoundsToTheStoredScale() {
    another().records("MONEY", Money.class).create("m1", TEN);
    Records<Money> money = headway.records("MONEY", Money.class);

    money.update(
        "m1",
        before -> new Money(before.amount().divide(BigDecimal.valueOf(3), RoundingMode.HALF_EVEN)));

    assertThat(money.get("m1").orElseThrow().state().amount()).isEqualTo(new BigDecimal("3.33"));
  }

  @Test
  void scalesComeBackFromTheHeadFromWhatItCarriesAndFromItems() {
    List<Prices> states =
        Stream.of("10.00", "10.0", "10", "1E+1", "0.000", "0E+3", "-1." + "0".repeat(60))
            .map(BigDecimal::new)
            .map(
                number ->
                    new Prices(
                        number,
                        100,
                        List.of(BigDecimal.ONE, number, new BigDecimal("2.50")),
                        Set.of(number, new BigDecimal("0.70")),
                        Map.of("eu", new Money(number))))
            .toList();
    Records<Prices> prices = headway.records("PRICES", Prices.class);
    Records<Prices> elsewhere = another().records("PRICES", Prices.class);
    probe.cut(WriteCall.class);
    prices.create("p1", states.get(0));
    prices.update("p1", before -> states.get(1));
    assertThat(elsewhere.history("p1").stream().map(Version::state))
        .containsExactlyElementsOf(states.subList(0, 2));
    probe.heal();

    for (Prices state : states.subList(2, states.size())) {
      prices.update("p1", before -> state);
      assertThat(elsewhere.get("p1").map(Version::state)).contains(state);
    }
    headway.flush();

    assertThat(elsewhere.history("p1").stream().map(Version::state))
        .containsExactlyElementsOf(states);
    assertThat(elsewhere.diff("p1", 1, 4)).isEmpty();
    assertThat(elsewhere.audit("p1")).isEmpty();
  }

  @Test
  void changesRefusalsReportsAndAttributesKeepItToo() {
    wallets.create("w1", Wallet.of(0), WriteOptions.defaults().withChange(TEN));
    wallets.decide("w1", Money.class, wallet -> Decision.refuse(TEN), WriteOptions.requestId("r1"));
    headway.flush();
    wallets.update("w1", Wallet.deposit(1));
    headway.timeline("METER", Money.class).record("m1", TEN);
    ConversationAttribute<Money> spent =
        ConversationAttribute.of("spent", Money.class, new Money(BigDecimal.ZERO));
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "", spent.set(TEN));

    assertThat(rival.version("w1", 1).orElseThrow().note().change(Money.class)).contains(TEN);
    assertThat(
            rival.decide(
                "w1", Money.class, wallet -> Decision.keep(), WriteOptions.requestId("r1")))
        .isEqualTo(new Outcome.Refused<>(TEN, true));
    assertThat(another().timeline("METER", Money.class).latest("m1").map(Report::state))
        .contains(TEN);
    eventually(
        () ->
            assertThat(inbox.recent().stream().map(chat -> chat.get(spent))).containsExactly(TEN));
  }
}
