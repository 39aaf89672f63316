package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Wallet;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Faults;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Records in the unpadded layout, beside the code that began them. */
class HandWrittenVersionsTest {
  private static final String KEY = "WALLET#w1";

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final Headway headway = open(table.client);
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void noItemHasABinaryAttribute() {
    oldCodeWrites(1, 10);
    wallets.update("w1", Wallet.deposit(1), WriteOptions.requestId("r1"));
    wallets.create("w2", Wallet.of(0));
    headway.flush();

    assertThat(
            table.scan().stream().flatMap(item -> item.values().stream()).map(AttributeValue::type))
        .isNotEmpty()
        .doesNotContain(AttributeValue.Type.B, AttributeValue.Type.BS);
    assertThat(table.get(KEY, "v0")).containsEntry("hw_format", fromN("2"));
  }

  @Test
  void anAuditTellsOldCodesOwnVersionsFromThoseThatItOverwrote() {
    oldCodeWrites(1, 10);
    deposit(2);
    oldCodeWrites(4, 40);
    deposit(2);
    oldCodeWrites(7, 70);
    assertThat(wallets.audit("w1")).isEmpty();

    table.put(KEY, "v2", state(11));
    table.put(KEY, "v6", state(42));

    assertThat(wallets.audit("w1"))
        .singleElement()
        .extracting(Finding::problem, Finding::detail)
        .containsExactly(
            Finding.Problem.OVERWRITTEN,
            "2 version items, from 2 on, lack their stamp or have another's");
  }

  @Test
  void whatTheHeadCarriesSurvivesAWriteOfOldCode() {
    oldCodeWrites(1, 10);
    table.network =
        Faults.loseRequest().onlyIf(request -> request.operation().equals("BatchWriteItem"));
    wallets.update("w1", Wallet.deposit(1));

    oldCodeWrites(3, 30);

    assertThat(
            open(table.raw).records("WALLET", Wallet.class).history("w1").stream()
                .map(version -> version.state().balance()))
        .containsExactly(10L, 11L, 30L);
  }

  @Test
  void versionsWhoseHeadIsDeletedAreErased() {
    IntStream.rangeClosed(1, 12).forEach(number -> oldCodeWrites(number, number));
    table.delete(KEY, "v0");
    assertThat(wallets.audit(ScanOptions.defaults()).findings())
        .map(Finding::problem)
        .containsExactly(Finding.Problem.ORPHANED);

    wallets.erase("w1");
    headway.flush();

    assertThat(table.sortKeys(KEY)).containsExactly("v0", "v13");
  }

  private void deposit(int times) {
    IntStream.range(0, times).forEach(i -> wallets.update("w1", Wallet.deposit(1)));
    headway.flush();
  }

  private void oldCodeWrites(int number, long balance) {
    state(balance).forEach((name, value) -> table.set(KEY, "v0", name, value));
    table.set(KEY, "v0", "Latest", fromN("" + number));
    table.put(KEY, "v" + number, state(balance));
  }

  private static Map<String, AttributeValue> state(long balance) {
    return Map.of("owner", fromS("ann"), "balance", fromN("" + balance));
  }

  private Headway open(DynamoDbClient client) {
    return table.open(
        table.storage(client).withLayout(TableLayout.defaults().withUnpaddedVersions()));
  }
}
