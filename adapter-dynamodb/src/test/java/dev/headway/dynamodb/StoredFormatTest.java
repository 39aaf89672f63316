package dev.headway.dynamodb;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Gate;
import dev.headway.contract.Wallet;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.HistoryMode;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Faults;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What is in the table and what it costs, seen with a plain client. */
class StoredFormatTest {
  private TestTable table;
  private Headway headway;
  private Records<Wallet> wallets;

  private void start(Setup setup) {
    table = TestTable.create(setup);
    headway = table.open();
    wallets = headway.records("WALLET", Wallet.class);
    wallets.create("w1", Wallet.of(100));
    headway.flush();
    table.meter.reset();
  }

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @EnumSource
  void stateIsNativeAttributesUnderTheDocumentedKeys(Setup setup) {
    start(setup);
    wallets.update("w1", deposit(10), WriteOptions.requestId("r1"));
    headway.flush();

    assertThat(table.get("WALLET#w1", "v0"))
        .containsAllEntriesOf(
            Map.of(
                "balance",
                fromN("110"),
                "owner",
                fromS("ann"),
                "Latest",
                fromN("2"),
                "hw_kind",
                fromS("head"),
                "hw_format",
                fromN("1")));
    assertThat(table.get("WALLET#w1", "v0000000000000000002"))
        .containsOnlyKeys("PK", "SK", "balance", "owner", "hw_kind", "hw_time", "hw_commit")
        .containsEntry("balance", fromN("110"));
    assertThat(table.get("WALLET#w1", "REQUEST#r1"))
        .containsOnlyKeys(
            "PK", "SK", "hw_kind", "hw_answer", "hw_version", "hw_commit", "hw_reason")
        .containsEntry("hw_version", fromN("2"));
  }

  @Test
  void aWarmUpdateIsOneRequestBeforeItReturnsAndTwoWriteUnitsInAll() {
    start(Setup.DYNALITE_AFTER_UPDATE);
    Gate background = new Gate();
    table.network =
        (request, next) -> (request.isCommit() ? next : background.pass(() -> next)).send(request);

    wallets.update("w1", deposit(10));
    assertThat(table.meter.requests()).isEqualTo(Map.of("UpdateItem", 1L));

    background.open();
    headway.flush();
    assertThat(table.meter.requests()).isEqualTo(Map.of("UpdateItem", 1L, "BatchWriteItem", 1L));
    assertThat(table.meter.writeUnits()).isEqualTo(2);
  }

  @Test
  void aWarmTransactionIsOneRequestAndFourWriteUnits() {
    start(Setup.MOTO_TRANSACTION);

    wallets.update("w1", deposit(10));
    headway.flush();

    assertThat(table.meter.requests()).isEqualTo(Map.of("TransactWriteItems", 1L));
    assertThat(table.meter.writeUnits()).isEqualTo(4);
  }

  @Test
  void aLargeStateIsNotCarriedTwice() {
    start(Setup.DYNALITE_AFTER_UPDATE);
    wallets.create("big", new Wallet("x".repeat(9_500), 0));
    headway.flush();
    table.meter.reset();

    IntStream.range(0, 10).forEach(i -> wallets.update("big", deposit(1)));
    headway.flush();

    assertThat(table.meter.writeUnits()).isEqualTo(10 * (10 + 10));
  }

  @ParameterizedTest
  @EnumSource
  void otherCodesAttributesAndItemsSurviveAndStayOutOfHistory(Setup setup) {
    start(setup);
    table.set("WALLET#w1", "v0", "audited", fromS("yes"));
    table.set("WALLET#w1", "v0", "GSI1PK", fromS("theirs"));
    table.put("WALLET#w1", "v0000000000000000001#comment", Map.of());
    table.put("WALLET#w1", "METADATA", Map.of());

    wallets.update("w1", deposit(1));
    Headway cold = table.open();
    cold.records("WALLET", Wallet.class).update("w1", deposit(1));
    cold.flush();

    assertThat(table.get("WALLET#w1", "v0"))
        .containsEntry("audited", fromS("yes"))
        .containsEntry("GSI1PK", fromS("theirs"));
    assertThat(table.get("WALLET#w1", "v0000000000000000003"))
        .containsKey("audited")
        .doesNotContainKey("GSI1PK");
    assertThat(wallets.history("w1").page(3).items())
        .extracting(Version::number)
        .containsExactly(1L, 2L, 3L);
    assertThat(wallets.history("w1").newestFirst().stream())
        .extracting(Version::number)
        .containsExactly(3L, 2L, 1L);
  }

  @Test
  void theTwoModesMixOnOneRecord() {
    start(Setup.MOTO_AFTER_UPDATE);
    table.network =
        Faults.loseRequest().onlyIf(request -> request.operation().equals("BatchWriteItem"));
    Headway other = table.open(table.storage(table.raw).withHistory(HistoryMode.TRANSACTION));

    for (int round = 0; round < 3; round++) {
      wallets.update("w1", deposit(1));
      other.records("WALLET", Wallet.class).update("w1", deposit(1));
      assertThat(wallets.history("w1").stream())
          .hasSize(3 + 2 * round)
          .allMatch(version -> version.state().balance() == 99 + version.number());
    }

    other.flush();
    assertThat(table.scan()).hasSize(1 + 7);
  }

  @Test
  void aDeletedVersionItemIsReportedAndNotSkipped() {
    start(Setup.DYNALITE_AFTER_UPDATE);
    for (int i = 0; i < 3; i++) {
      wallets.update("w1", deposit(1));
      headway.flush();
    }
    table.delete("WALLET#w1", "v0000000000000000002");

    assertThatThrownBy(() -> wallets.history("w1").page(10))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("version 2");
    assertThat(wallets.history("w1").range(3, 4).stream()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aHeadThatIsDamagedNewerOrForeignIsRefusedBeforeAnyWrite(Setup setup) {
    start(setup);
    wallets.create("newer", Wallet.of(0));
    headway.flush();
    table.set(
        "WALLET#w1", "v0", "hw_carry", AttributeValue.fromB(SdkBytes.fromUtf8String("garbage")));
    table.set("WALLET#newer", "v0", "hw_format", fromN("3"));
    table.put("WALLET#foreign", "v0", Map.of("Latest", fromN("4"), "balance", fromN("1")));
    List<Map<String, AttributeValue>> before = table.scan();
    Records<Wallet> cold = table.wallets(table.client);

    assertThatThrownBy(() -> cold.update("w1", deposit(1)))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("WALLET#w1");
    assertThatThrownBy(() -> cold.update("newer", deposit(1)))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("format 3");
    assertThatThrownBy(() -> cold.create("foreign", Wallet.of(0)))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("WALLET#foreign");
    assertThat(table.scan()).isEqualTo(before);
  }

  @Test
  void repairPutsRightAKeyThatOtherCodeChangedUnderACachedHead() {
    start(Setup.MOTO_AFTER_UPDATE);
    Records<Wallet> indexed =
        headway.records(
            "WALLET",
            Wallet.class,
            RecordOptions.index(
                Index.of(
                    "GSI2",
                    (id, wallet, time) -> IndexKeys.of(Key.of(wallet.owner()), Key.of(id)))));
    indexed.update("w1", deposit(1));
    headway.flush();
    table.set("WALLET#w1", "v0", "GSI2PK", fromS("wrong"));

    assertThat(indexed.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);

    assertThat(table.get("WALLET#w1", "v0")).containsEntry("GSI2PK", fromS("ann"));
    assertThat(table.get("WALLET#w1", "v0000000000000000002"))
        .doesNotContainKeys("GSI2PK", "GSI2SK", "hw_derived");
  }
}
