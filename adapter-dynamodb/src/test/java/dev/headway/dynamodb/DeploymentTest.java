package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.Parameter;

/** The files in {@code deploy/}. */
class DeploymentTest {
  private final TestTable table = new TestTable(Setup.MOTO_AFTER_UPDATE);

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTemplateMakesATableThatTheLibraryAcceptsAsItIs(boolean feed) throws IOException {
    String template = Files.readString(Path.of("../deploy/table.json"));
    try (CloudFormationClient stacks = table.clients.aim(CloudFormationClient.builder()).build()) {
      stacks.createStack(
          stack ->
              stack
                  .stackName(table.name)
                  .templateBody(template)
                  .parameters(
                      Parameter.builder()
                          .parameterKey("TableName")
                          .parameterValue(table.name)
                          .build(),
                      Parameter.builder()
                          .parameterKey("ChangeFeed")
                          .parameterValue("" + feed)
                          .build()));
    }
    // Moto leaves the template's TTL out.
    assertThat(template).contains("\"AttributeName\": \"hw_ttl\", \"Enabled\": true");
    table.raw.updateTimeToLive(
        update ->
            update
                .tableName(table.name)
                .timeToLiveSpecification(ttl -> ttl.attributeName("hw_ttl").enabled(true)));
    assertThat(
            table
                    .raw
                    .describeTable(describe -> describe.tableName(table.name))
                    .table()
                    .latestStreamArn()
                != null)
        .isEqualTo(feed);
    Headway headway =
        feed ? table.open(table.storage(table.client).withStream(table.streams())) : table.open();
    Inbox<String> inbox = headway.conversations(String.class).of("ann");

    headway.ensureTable();

    assertThat(table.meter.requests()).containsOnlyKeys("DescribeTable", "DescribeTimeToLive");
    inbox.start("c1", "Trip");
    inbox.post("c1", "hello");
    assertThat(inbox.recent().stream()).containsExactly(inbox.get("c1").orElseThrow());
    table.raw.updateTable(update -> update.tableName(table.name).deletionProtectionEnabled(false));
  }

  @Test
  void theTemplateProtectsTheData() throws IOException {
    JsonNode resource =
        new ObjectMapper()
            .readTree(Path.of("../deploy/table.json").toFile())
            .at("/Resources/Table");

    assertThat(
            Stream.of(
                    "/DeletionPolicy",
                    "/UpdateReplacePolicy",
                    "/Properties/DeletionProtectionEnabled",
                    "/Properties/PointInTimeRecoverySpecification/PointInTimeRecoveryEnabled")
                .map(path -> resource.at(path).asText()))
        .containsExactly("Retain", "Retain", "true", "true");
  }

  /** The contract suite runs under the policy, which shows that it is enough. */
  @Test
  void thePolicyAllowsNothingThatIsNotNeeded() {
    IamPolicy policy = new IamPolicy();
    table.network = policy;
    Headway headway = table.open(table.storage(table.client).withStream(table.streams()));
    headway.ensureTable();
    Index<Wallet> index =
        Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(Key.of(wallet.owner()), Key.of(id)));
    Records<Wallet> wallets =
        headway.records(
            "WALLET", Wallet.class, RecordOptions.index(index).keepFor(Duration.ofDays(1)));
    headway.ensureTable();

    wallets.create("a", Wallet.of(0));
    headway
        .transactions()
        .run(
            List.of(wallets.ref("a"), wallets.ref("b")),
            transaction -> transaction.set(wallets.ref("b"), Wallet.of(1)));
    headway.flush();
    assertThat(wallets.query(index, Key.of("ann")).stream()).hasSize(2);
    assertThat(wallets.get("a")).isPresent();
    assertThat(wallets.audit(ScanOptions.defaults()).found()).isZero();

    headway.follow("f", wallets.onChange(change -> {})).awaitIdle(Duration.ofSeconds(30));
    assertThat(policy.used).isEqualTo(policy.allowed);
  }
}
