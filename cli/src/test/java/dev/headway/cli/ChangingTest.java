package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.conversations.Inbox;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Request;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** {@code audit}, {@code mend}, {@code erase}, {@code settle} and {@code ensure-table}. */
class ChangingTest extends CliFixture {
  @Test
  void findingsHaveAnExitCodeOfTheirOwnUntilTheyAreMended() {
    write("w1", "1", "2");
    assertThat(wallets("audit").code()).isZero();
    deleteVersion("w1", 2);

    Result audit = wallets("audit");

    assertThat(audit.code()).isEqualTo(1);
    assertThat(audit.lines())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("UNWRITTEN         no      w1");
    assertThat(audit.err()).contains("audit", "items/s", "Checked 1, found 1.");
    assertThat(wallets("mend", "--json"))
        .extracting(Result::code, result -> result.field("mended"))
        .containsExactly(0, List.of("true"));
    assertThat(wallets("audit", "w1").code()).isZero();
    deleteVersion("w1", 1);
    assertThat(wallets("mend", "w1").code()).isEqualTo(1);
    assertOneLine(wallets("audit", "w2"), 1, "does not exist");
    assertThat(onTable("mend", "--kind", "conversation").code()).isZero();
  }

  @Test
  void anAuditListsMoreFindingsThanAReportHoldsAndGoesOnFromItsCursor() {
    IntStream.range(0, 44)
        .forEach(
            batch ->
                client.batchWriteItem(
                    write ->
                        write.requestItems(
                            Map.of(
                                table,
                                IntStream.range(0, 25)
                                    .mapToObj(
                                        i ->
                                            WriteRequest.builder()
                                                .putRequest(
                                                    put ->
                                                        put.item(
                                                            Map.of(
                                                                "PK",
                                                                fromS("WALLET#" + batch + "/" + i),
                                                                "SK",
                                                                fromS("v0"),
                                                                "hw_commit",
                                                                fromS("x"))))
                                                .build())
                                    .toList()))));

    Result first = wallets("audit", "--json", "--rate", "0", "--max-items", "1050");
    Result rest =
        wallets("audit", "--json", first.err().replaceFirst("(?s).*(--cursor=\\S+).*", "$1"));

    assertThat(first.lines()).hasSizeGreaterThan(1000);
    assertThat(Stream.concat(first.field("id").stream(), rest.field("id").stream()))
        .hasSize(1100)
        .doesNotHaveDuplicates();
  }

  @Test
  void eraseAsksFirst() {
    write("w1", "1");
    write("w2", "1");

    for (String answer : List.of("", "no\n", "yesterday\n")) {
      input = answer;
      assertThat(wallets("erase", "w1"))
          .extracting(Result::code, Result::out)
          .containsExactly(2, "");
    }
    assertThat(wallets.get("w1")).isPresent();
    input = " Yes\r\n";
    assertThat(wallets("erase", "w1").err())
        .contains("cannot be undone", "Erased record WALLET#w1");
    input = "";
    assertThat(
            wallets("erase", "w2", "--yes", "--reason", "asked for", "--json").field("note/reason"))
        .containsExactly("asked for");

    assertThat(wallets.allVersions(ScanOptions.defaults()).stream())
        .map(Version::status)
        .containsOnly(Version.Status.ERASED);
    assertOneLine(wallets("erase", "w3", "-y"), 1, "does not exist");
  }

  @Test
  void eraseRemovesATimelineWithAnIndexThatItDoesNotKnowAndAConversation() {
    Index<String> byState =
        Index.of("GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)));
    Timeline<String> devices =
        headway.timeline("DEVICE", String.class, TimelineOptions.index(byState));
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    headway.ensureTable();
    devices.record("d1", "secret");
    assertThat(devices.repairIndexes(ScanOptions.defaults()).found()).isZero();
    inbox.start("c1", "secret");

    assertThat(onTable("erase", "--type", "DEVICE", "--kind", "timeline", "d1", "-y").code())
        .isZero();
    assertThat(onTable("erase", "--kind", "conversation", "--owner", "ann", "c1", "-y").code())
        .isZero();

    assertThat(client.scan(scan -> scan.tableName(table)).items().toString())
        .doesNotContain("secret");
  }

  @Test
  void settleGivesTheFinalAnswerForATicketOrARequestId() {
    wallets.create("w1", new Wallet("ann", BigDecimal.ONE), WriteOptions.requestId("first"));
    Link losing = Faults.loseRequest().onlyIf(Request::isCommit);
    try (Headway cutOff =
        Headway.builder(DynamoDbStorage.of(clients.open(losing, 2), table))
            .timeout(Duration.ofSeconds(2))
            .build()) {
      OutcomeUnknownException unknown =
          catchThrowableOfType(
              OutcomeUnknownException.class,
              () -> cutOff.records("WALLET", Wallet.class).delete("w1"));

      assertThat(wallets("settle", "--ticket=" + unknown.ticket()).lines())
          .containsExactly("NOT_APPLIED");
    }
    assertThat(wallets("settle", "w1", "--request-id", "first").lines())
        .containsExactly("APPLIED as version 1 of w1");
    assertThat(wallets("settle", "w1", "--request-id", "first", "--json").field("result/number"))
        .containsExactly("1");
    assertThat(wallets("settle", "w2", "--request-id", "first").err())
        .contains("no record WALLET#w2");
    assertOneLine(wallets("settle", "garbage"), 2, "ticket is damaged");
  }

  @Test
  void ensureTableTakesTheLayoutAndTurnsTheStreamOn() {
    Function<String, Result> other =
        args ->
            run(
                (args
                        + " --table other"
                        + table
                        + " --region us-east-1 --endpoint "
                        + server.endpoint())
                    .split(" ", -1));

    assertOneLine(other.apply("get --type WALLET w1"), 3, "does not exist", "ensure-table");
    assertThat(other.apply("ensure-table --keys id part").code()).isZero();
    assertOneLine(other.apply("tail --type WALLET --keys id part"), 3, "ensure-table --stream");
    assertOneLine(other.apply("ensure-table"), 3, "is id, not PK");
    assertThat(other.apply("ensure-table --stream --keys id part").code()).isZero();
    assertThat(other.apply("tail --type WALLET --keys id part --until-idle").code()).isZero();
  }

  @Test
  void aWrongFlagGetsOneLine() {
    assertOneLine(run(), 2, "subcommand");
    assertOneLine(wallets("histroy", "w1"), 2, "history");
    assertOneLine(wallets("export", "--parallel", "many"), 2, "--parallel");
    assertOneLine(wallets("export", "--cursor", "garbage"), 2, "cursor is damaged");
    assertOneLine(wallets("get"), 2, "give the id");
    assertOneLine(wallets("get", "w1", "--as-of", "01/02/2027"), 2, "ambiguous");
    assertOneLine(onTable("get", "w1"), 2, "--type");
    assertOneLine(run("get", "--type", "WALLET", "w1"), 2, "--table");
    assertOneLine(run("get", "--table", table, "--endpoint", "localhost:8000"), 2, "http://");
    assertThat(run("export", "--help").out()).contains("--history", "--table");
  }

  private void deleteVersion(String id, long number) {
    assertThat(
            storage
                .versions()
                .delete(
                    List.of(new ItemId.OfVersion(new RecordKey("WALLET", id), number)),
                    Duration.ofSeconds(30)))
        .isEmpty();
  }
}
