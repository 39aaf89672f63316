package dev.headway.dynamodb;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Tables that were written by hand before the library came. */
class ExistingTableTest {
  private static final String PK = "WALLET#w1";
  private static final TableLayout UNPADDED = TableLayout.defaults().withUnpaddedVersions();
  private static final Instant TEN = Instant.parse("2027-01-02T10:00:00Z");

  private TestTable table;

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @EnumSource
  void unpaddedVersionsAreRefusedWithoutTheSettingAndContinuedWithIt(Setup setup) {
    table = TestTable.create(setup);
    IntStream.rangeClosed(1, 9).forEach(this::writeByHand);
    table.put(PK, "vendor", Map.of());
    List<Map<String, AttributeValue>> before = table.scan();
    Records<Wallet> unaware = table.wallets(table.raw);
    assertThatThrownBy(() -> unaware.update("w1", deposit(1)))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContainingAll("unpadded", "withUnpaddedVersions");
    assertThat(table.scan()).isEqualTo(before);

    Headway headway = table.open(table.storage(table.raw).withLayout(UNPADDED));
    Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
    IntStream.range(0, 3).forEach(i -> wallets.update("w1", deposit(1)));
    headway.flush();

    assertThat(wallets.history("w1").stream().map(version -> version.state().balance()))
        .isEqualTo(LongStream.rangeClosed(1, 12).boxed().toList());
    assertThat(wallets.history("w1").newestFirst().page(4).items())
        .extracting(Version::number)
        .containsExactly(12L, 11L, 10L, 9L);
    assertThat(table.get(PK, "v12"))
        .containsEntry("balance", fromN("12"))
        .containsEntry("auditor", fromS("smith"));
    assertThat(table.get(PK, "v0"))
        .containsEntry("Latest", fromN("12"))
        .containsEntry("auditor", fromS("smith"));
    assertThat(wallets.audit("w1")).isEmpty();
    assertThatThrownBy(() -> wallets.asOf("w1", TEN.minus(Duration.ofDays(9999))))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("without a time");
    assertThatThrownBy(() -> unaware.update("w1", deposit(1)))
        .isInstanceOf(LayoutMismatchException.class);
  }

  @Test
  void inTransactionModeTheOldCodeGoesOnWriting() {
    table = TestTable.create(Setup.MOTO_TRANSACTION);
    Records<Wallet> wallets =
        table.open(table.storage(table.raw).withLayout(UNPADDED)).records("WALLET", Wallet.class);
    writeByHand(1);

    wallets.update("w1", deposit(1));
    writeByHand(3);
    wallets.update("w1", deposit(1));
    table.put(PK, "v5", Map.of("balance", fromN("5")));
    table.set(PK, "v0", "balance", fromN("5"));
    table.set(PK, "v0", "Latest", fromN("5"));
    wallets.update("w1", deposit(1));

    assertThat(wallets.history("w1").stream().map(version -> version.state().balance()))
        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aVersionThatTheOldCodeNeverWroteIsTakenFromItsHead() {
    table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
    writeByHand(1);
    table.delete(PK, "v1");
    Headway headway = table.open(table.storage(table.raw).withLayout(UNPADDED));

    headway.records("WALLET", Wallet.class).update("w1", deposit(1));
    headway.flush();

    assertThat(table.get(PK, "v1")).containsEntry("balance", fromN("1"));
  }

  @ParameterizedTest
  @EnumSource(names = {"DYNALITE_AFTER_UPDATE", "MOTO_AFTER_UPDATE"})
  void reportsOfAnotherPrecisionAreReadRightlyOrRefused(Setup setup) {
    table = TestTable.create(setup);
    Stream.of("2027-01-02T10:00:00Z", "2027-01-02T10:00:00.250Z")
        .forEach(time -> table.put("DEVICE#mixed", time, Map.of("value", fromS(time))));
    Stream.of("2027-01-02T10:00:00.000Z", "2027-01-02T10:00:00.250Z", "2027#summary")
        .forEach(time -> table.put("DEVICE#js", time, Map.of("value", fromS(time))));
    Timeline<String> byDefault = timeline(TableLayout.defaults());
    Timeline<String> millis = timeline(TableLayout.defaults().withTimePrecision(ChronoUnit.MILLIS));

    for (Runnable read :
        List.<Runnable>of(
            () -> byDefault.latest("js"),
            () -> byDefault.asOf("mixed", TEN.plusMillis(100)),
            () -> millis.latest("mixed"),
            () -> millis.reports("mixed").page(5))) {
      assertThatThrownBy(read::run)
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContaining("withReportKeysLike");
    }

    millis.record("js", TEN.plusMillis(100), "ours");
    millis.record("js", TEN, "2027-01-02T10:00:00.000Z");
    assertThat(millis.reports("js").stream().map(Report::time))
        .containsExactly(TEN, TEN.plusMillis(100), TEN.plusMillis(250));
    assertThat(
            millis
                .reports("js")
                .between(TEN.plusNanos(1), TEN.plusMillis(250).minusNanos(1))
                .stream()
                .map(Report::state))
        .containsExactly("ours");
    assertThatThrownBy(() -> millis.record("js", TEN.plusNanos(1), "too fine"))
        .isInstanceOf(InvalidInputException.class);
  }

  private Timeline<String> timeline(TableLayout layout) {
    return table
        .open(
            Headway.builder(
                table.storage(table.raw).withLayout(layout).withClock(InstantSource.fixed(TEN))))
        .timeline("DEVICE", String.class);
  }

  private void writeByHand(int number) {
    Map<String, AttributeValue> state =
        new HashMap<>(Map.of("balance", fromN("" + number), "auditor", fromS("smith")));
    table.put(PK, "v" + number, state);
    state.put("Latest", fromN("" + number));
    table.put(PK, "v0", state);
  }
}
