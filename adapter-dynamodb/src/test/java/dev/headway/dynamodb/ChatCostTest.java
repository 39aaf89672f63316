package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.NewMessages;
import dev.headway.port.HistoryMode;
import dev.headway.testbed.network.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What the work of an AI chat is billed, with ids as long as real ones. */
class ChatCostTest {
  private static final String ID = new UUID(1, 1).toString();
  private static final String PK = "CONVERSATION#" + ID;

  private final TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE);
  private final Headway headway = table.open();
  private final Inbox<String> inbox = inboxOf(headway);

  @BeforeEach
  void start() {
    inbox.start(ID, "A weekend in Lisbon or Porto?");
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void aPostOfTwoHundredBytesTakesTwoUnitsAndTwoInTheIndex() {
    inbox.post(ID, "x".repeat(200));

    assertThat(table.requests(headway, () -> inbox.post(ID, "y".repeat(200))))
        .isEqualTo(Map.of("UpdateItem", 1L, "PutItem", 1L));
    assertThat(List.of(table.meter.writeUnits(), table.meter.indexWriteUnits()))
        .containsExactly(2L, 2L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 500, 1000, 1500, 2000, 2500, 3000, 4000, 40_000})
  void aPostAndTheNextWriteCostNoMoreThanWithATransaction(int bytes) {
    Headway transactional =
        table.open(
            DynamoDbStorage.of(table.client, table.name).withHistory(HistoryMode.TRANSACTION));
    inboxOf(transactional).start(ID + "t", "A weekend in Lisbon or Porto?");
    table.requests(transactional, () -> inboxOf(transactional).post(ID + "t", "x".repeat(bytes)));
    long inTransaction = table.meter.writeUnits();

    table.requests(headway, () -> inbox.post(ID, "x".repeat(bytes)));
    long posted = table.meter.writeUnits();
    table.requests(headway, () -> inbox.touch(ID));

    assertThat(posted + table.meter.writeUnits() - 1).isLessThanOrEqualTo(inTransaction);
  }

  @Test
  void aReadOfTheMessagesSavesAnotherInstanceItsReadBeforeAPost() {
    inbox.postAll(ID, NewMessages.of(List.of("a".repeat(3000), "b")));
    inbox.post(ID, "c".repeat(1000));
    headway.flush();
    Headway next = table.open();
    inboxOf(next).start("warm", "");

    assertThat(
            table.requests(
                next,
                () -> {
                  inboxOf(next).snapshot(ID).orElseThrow().messages().newestFirst().page(20);
                  inboxOf(next).post(ID, "d");
                }))
        .isEqualTo(Map.of("GetItem", 1L, "Query", 1L, "UpdateItem", 1L, "PutItem", 1L));
  }

  @Test
  void aPollIsOneRequestWhileNothingChangesAndForAMessageThatTheHeadCarries() {
    inbox.post(ID, "a");
    String cursor = inbox.messages(ID).poll(null).cursor();

    assertThat(table.requests(headway, () -> inbox.messages(ID).poll(cursor)))
        .isEqualTo(Map.of("GetItem", 1L));
    inbox.post(ID, "b");
    assertThat(
            table.requests(
                headway, () -> assertThat(inbox.messages(ID).poll(cursor).messages()).hasSize(1)))
        .isEqualTo(Map.of("GetItem", 1L));
  }

  @ParameterizedTest
  @CsvSource({"true,2", "false,7"})
  void aListOfArtifactsReadsNoOldVersion(boolean named, long requests) {
    Artifacts<String> artifacts = inbox.artifacts(ID, String.class);
    IntStream.range(0, 15)
        .forEach(i -> artifacts.put("name" + i % 5, i < 10 ? "outdated" : "current"));
    if (!named) {
      // As after a commit of release 0.1.0, which keeps no names.
      table.set(
          PK, "METADATA", "hw_changes", AttributeValue.fromB(SdkBytes.fromByteArray(new byte[3])));
    }
    List<String> replies = new CopyOnWriteArrayList<>();
    table.network =
        (request, next) -> {
          Reply reply = next.send(request);
          replies.add(reply.json().toString());
          return reply;
        };

    table.requests(headway, () -> assertThat(artifacts.list().page(20).items()).hasSize(5));

    assertThat(table.meter.requestCount()).isEqualTo(requests);
    assertThat(replies.toString()).contains("current").doesNotContain("outdated");
  }

  @Test
  void aHeadHasFormatTwoOnlyWhileAReaderOfFormatOneWouldBeWrong() {
    List<String> formats =
        Stream.<Runnable>of(
                () -> inbox.post(ID, "carried"),
                () -> inbox.post(ID, "x".repeat(5000)),
                () -> inbox.dropAfter(ID, 1),
                () -> inbox.erase(ID))
            .map(
                write -> {
                  table.requests(headway, write);
                  return table.get(PK, "METADATA").get("hw_format").n();
                })
            .toList();

    assertThat(formats).containsExactly("2", "1", "2", "1");
  }

  @Test
  void partsOutliveTheirMessageAndNoHeadExpires() {
    headway
        .conversations(
            String.class, ConversationOptions.<String>defaults().keepFor(Duration.ofDays(1)))
        .of(new UUID(2, 2).toString())
        .post(ID, "x".repeat(500_000));
    headway.flush();

    Map<String, Long> expiries =
        table.scan().stream()
            .filter(item -> item.containsKey("hw_ttl"))
            .collect(
                Collectors.toMap(
                    item -> item.get("hw_kind").s(), item -> Long.valueOf(item.get("hw_ttl").n())));

    assertThat(expiries).containsOnlyKeys("receipt", "message", "part");
    assertThat(expiries.get("part") - expiries.get("message")).isBetween(3500L, 3600L);
  }

  @Test
  void setUpTurnsTtlOnForReceiptsUnlessItsAttributeIsTheApplications() {
    Supplier<String> ttl =
        () ->
            table
                .raw
                .describeTimeToLive(request -> request.tableName(table.name))
                .timeToLiveDescription()
                .attributeName();
    Headway custom =
        table.open(
            table
                .storage(table.raw)
                .withLayout(TableLayout.defaults().withTtlAttribute("expires")));
    inboxOf(custom);

    custom.ensureTable();
    assertThat(ttl.get()).isNull();
    headway.ensureTable();
    assertThat(ttl.get()).isEqualTo("hw_ttl");
  }

  private static Inbox<String> inboxOf(Headway instance) {
    return instance.conversations(String.class).of(new UUID(2, 2).toString());
  }
}
