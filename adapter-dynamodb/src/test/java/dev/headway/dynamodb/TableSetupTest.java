package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Request;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableSetupTest {
  private static final TableLayout CUSTOM =
      TableLayout.defaults()
          .withKeys("pk", "sort key")
          .withVersionPrefix("REV#")
          .withRequestPrefix("ID#");

  @ParameterizedTest
  @EnumSource
  void aMissingTableIsNamedAndNotRetried(Setup setup) {
    try (TestTable table = new TestTable(setup)) {
      Records<Wallet> wallets = table.wallets(table.client);

      assertThatThrownBy(() -> wallets.create("w1", Wallet.of(0)))
          .isInstanceOf(StoreRejectedException.class)
          .hasMessageContainingAll("WALLET", table.name, "ensureTable");
      assertThatThrownBy(() -> wallets.get("w1")).isInstanceOf(StoreRejectedException.class);
      assertThat(table.meter.requestCount()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLayoutRenamesKeysAndPrefixesAndAMismatchIsNamed(Setup setup) {
    try (TestTable table = new TestTable(setup)) {
      Headway headway =
          table.open(table.storage(table.raw).withLayout(CUSTOM).ensureTable().ensureTable());
      headway
          .records("WALLET", Wallet.class)
          .create("w1", Wallet.of(0), WriteOptions.requestId("r1"));
      headway.flush();

      assertThat(table.scan())
          .extracting(item -> item.get("sort key").s())
          .containsExactlyInAnyOrder("REV#0", "REV#0000000000000000001", "ID#r1");
      assertThatThrownBy(() -> table.storage(table.raw).ensureTable())
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContainingAll(
              "partition key of the table is pk, not PK",
              "sort key of the table is sort key, not SK");
    }
  }

  @Test
  void aTtlAttributeThatStateCouldSetIsNamed() {
    try (TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      table.raw.updateTimeToLive(
          update ->
              update
                  .tableName(table.name)
                  .timeToLiveSpecification(ttl -> ttl.attributeName("expiresAt").enabled(true)));

      assertThatThrownBy(() -> table.storage(table.raw).ensureTable())
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContaining("expiresAt");
      DynamoDbStorage told =
          table
              .storage(table.raw)
              .withLayout(TableLayout.defaults().withTtlAttribute("expiresAt"))
              .ensureTable();
      assertThat(told.versions().reserves("expiresAt")).isTrue();
    }
  }

  @Test
  void aServerWithoutTransactionsSaysSo() {
    try (TestTable table = TestTable.create(Setup.MOTO_TRANSACTION)) {
      table.network = Faults.refuse("UnknownOperationException").onlyIf(Request::isCommit);

      assertThatThrownBy(() -> table.wallets(table.client).create("w1", Wallet.of(0)))
          .isInstanceOf(StoreRejectedException.class)
          .hasMessageContaining("without transactions");
    }
  }

  @Test
  void aLayoutThatContradictsItselfIsRefused() {
    assertThatThrownBy(() -> TableLayout.defaults().withKeys("id", "id"))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> TableLayout.defaults().withRequestPrefix("v1"))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> TableLayout.defaults().withVersionPrefix(""))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void anExistingIndexIsAcceptedIfItProjectsEnough() {
    try (TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      Index<Wallet> index = Index.of("GSI2", (id, wallet, time) -> Optional.empty());
      declare(table, index.withState()).ensureTable();
      declare(table, index).ensureTable();
      declare(table, Index.of("GSI3", index.function())).ensureTable();

      assertThatThrownBy(
              declare(table, Index.of("GSI3", index.function()).withState())::ensureTable)
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContaining("GSI3 must project everything");
      assertThatThrownBy(declare(table, index.withAttributes("a", "b"))::ensureTable)
          .hasMessageContaining("partition key of index GSI2 is GSI2PK, not a");
    }
  }

  private static Headway declare(TestTable table, Index<Wallet> index) {
    Headway headway = table.open();
    headway.records("WALLET", Wallet.class, RecordOptions.index(index));
    return headway;
  }
}
