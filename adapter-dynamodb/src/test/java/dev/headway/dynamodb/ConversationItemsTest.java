package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.testbed.network.Link;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Conversations as a plain client sees and writes them, and what they cost. */
class ConversationItemsTest {
  private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");
  private static final String PK = "CONVERSATION#c1";

  private final TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE);
  private volatile Instant now = NOON;
  private final Headway headway =
      table.open(Headway.builder(table.storage(table.client).withClock(() -> now)));
  private final Conversations<String> conversations = headway.conversations(String.class);
  private final Inbox<String> inbox = conversations.of("ann");

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void theKeysHaveTheDocumentedFormat() {
    inbox.start("c1", "Trip");
    inbox.post("c1", "hello");
    inbox.artifacts("c1", String.class).put("plan", "draft");
    headway.flush();

    assertThat(table.get(PK, "METADATA"))
        .containsAllEntriesOf(
            Map.of(
                "lastActivity",
                fromS("2027-01-02T12:00:00.000Z"),
                "GSI1PK",
                fromS("USER#ann"),
                "GSI1SK",
                fromS("LASTUPDATE#2027-01-02T12:00:00.000Z#CONVERSATION#c1"),
                "Latest",
                fromN("3")));
    assertThat(table.scan())
        .extracting(item -> item.get("SK").s())
        .containsExactlyInAnyOrder(
            "METADATA",
            "RECEIPT#0000000000000000001",
            "MESSAGE#0000000000000000001",
            "RECEIPT#0000000000000000003",
            "ARTIFACT#plan#v0",
            "ARTIFACT#plan#v0000000000000000001");
  }

  @Test
  void eachOperationCostsItsStatedRequests() {
    inbox.start("c1", "Trip");
    Artifacts<String> artifacts = inbox.artifacts("c1", String.class);
    artifacts.put("plan", "draft");
    inbox.post("c1", "first");

    assertThat(requests(() -> inbox.post("c1", "hello")))
        .isEqualTo(Map.of("UpdateItem", 1L, "PutItem", 1L));
    assertThat(requests(() -> artifacts.put("plan", "final")))
        .isEqualTo(Map.of("TransactWriteItems", 1L));
    assertThat(requests(() -> inbox.touch("c1", NOON.plusSeconds(1))))
        .isEqualTo(Map.of("UpdateItem", 1L));
    assertThat(requests(() -> inbox.touch("c1", NOON.minusSeconds(1))))
        .isEqualTo(Map.of("UpdateItem", 1L));
    assertThat(requests(() -> inbox.recent().page(20))).isEqualTo(Map.of("Query", 1L));
    assertThat(requests(() -> inbox.messages("c1").page(20)))
        .isEqualTo(Map.of("GetItem", 1L, "Query", 1L));
  }

  @Test
  void theInboxIndexIsBilledForADeletionAndAPutWhenAConversationMoves() {
    List<Long> units =
        Stream.<Runnable>of(
                () -> inbox.start("c1", "Trip"),
                () -> inbox.touch("c1", NOON.plusSeconds(1)),
                () -> inbox.rename("c1", "Lisbon"),
                () -> inbox.touch("c1", NOON.minusSeconds(1)))
            .map(
                write -> {
                  requests(write);
                  return table.meter.indexWriteUnits();
                })
            .toList();

    assertThat(units).containsExactly(1L, 2L, 1L, 0L);
  }

  @Test
  void twoHundredMessagesOfFourKilobytesAreStoredAtFlatCost() {
    inbox.start("c1", "Trip");
    headway.flush();
    Set<Long> costs = new HashSet<>();

    for (int i = 0; i < 200; i++) {
      assertThat(requests(() -> inbox.post("c1", "x".repeat(4096)))).hasSize(1);
      costs.add(table.meter.writeUnits());
    }

    assertThat(costs).containsExactly(2L * (1 + 5));
  }

  @Test
  void otherCodesConversationListsAndTakesTouchesAndPostsAsItIs() {
    foreign("2027-01-02T11:00:00.000Z");
    assertThat(inbox.recent().stream()).extracting(Conversation::title).containsExactly("Theirs");
    assertThat(conversations.of("bob").get("c1")).isEmpty();

    inbox.touch("c1");
    assertThat(table.get(PK, "METADATA")).doesNotContainKey("hw_kind");
    inbox.post("c1", "hello");
    inbox.archive("c1");
    setActivity("2027-01-02T12:01:00.000Z");

    assertThat(inbox.recent().stream()).isEmpty();
    assertThat(inbox.archived().stream())
        .extracting(Conversation::preview)
        .containsExactly("hello");
    assertThat(table.get(PK, "METADATA")).containsEntry("preview", fromN("7"));
    inbox.delete("c1");
    setActivity("2027-01-02T12:02:00.000Z");
    assertThat(Stream.concat(inbox.recent().stream(), inbox.archived().stream())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "2027-01-02T12:00:00Z,true",
    "2027-01-02T13:00:00+02:00,true",
    "2027-01-02T07:01:00-05:00,false",
    "2027-01-02T12:00:00.500001Z,false",
    "yesterday,true"
  })
  void activityInAnotherFormIsComparedByItsTime(String stored, boolean earlier) {
    now = NOON.plusMillis(500);
    for (Runnable activity :
        List.<Runnable>of(() -> inbox.touch("c1"), () -> inbox.post("c1", "hello"))) {
      foreign(stored);
      activity.run();
      assertThat(table.get(PK, "METADATA").get("lastActivity").s())
          .isEqualTo(earlier ? "2027-01-02T12:00:00.500Z" : stored);
    }

    assertThat(conversations.repairIndexes(ScanOptions.defaults()).mended())
        .isEqualTo(earlier ? 0 : 1);
    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).found()).isZero();
  }

  @Test
  void aPlainWriterBesideTheLibraryLosesNothing() {
    inbox.start("c1", "Trip");
    AtomicInteger tick = new AtomicInteger();
    Link plainWriterFirst =
        (request, next) -> {
          setActivity(Timestamps.millis(NOON.plusSeconds(tick.incrementAndGet() % 3 - 1)));
          table.set(PK, "METADATA", "theirs" + tick, fromN("1"));
          return next.send(request);
        };
    table.network = plainWriterFirst.onlyIf(request -> request.operation().equals("UpdateItem"));

    for (int i = 1; i <= 10; i++) {
      assertThat(inbox.post("c1", "m" + i).number()).isEqualTo(i);
      Map<String, AttributeValue> item = table.get(PK, "METADATA");
      assertThat(item.get("GSI1SK").s())
          .isEqualTo("LASTUPDATE#" + item.get("lastActivity").s() + "#" + PK);
      assertThat(Instant.parse(item.get("lastActivity").s()))
          .isAfterOrEqualTo(NOON.plusSeconds(tick.get() % 3 - 1));
    }

    assertThat(table.get(PK, "METADATA").keySet())
        .filteredOn(name -> name.startsWith("theirs"))
        .hasSize(tick.get());
  }

  @Test
  void anItemOfOtherCodeAtAMessagesKeyIsNotOverwritten() {
    inbox.start("c1", "Trip");
    table.put(PK, "MESSAGE#0000000000000000001", Map.of("theirs", fromN("1")));

    assertThatThrownBy(() -> inbox.post("c1", "x".repeat(5000)))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("message 1");
    inbox.post("c1", "carried");
    assertThatThrownBy(headway::flush)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContaining("message 1");
    inbox.rename("c1", "It stays on the head");
    assertThat(inbox.message("c1", 1).flatMap(Posted::message)).contains("carried");
    assertThat(table.get(PK, "MESSAGE#0000000000000000001")).containsKey("theirs");
  }

  private void foreign(String lastActivity) {
    table.put(
        PK,
        "METADATA",
        Map.of("GSI1PK", fromS("USER#ann"), "title", fromS("Theirs"), "preview", fromN("7")));
    setActivity(lastActivity);
  }

  private void setActivity(String time) {
    table.raw.updateItem(
        update ->
            update
                .tableName(table.name)
                .key(Map.of("PK", fromS(PK), "SK", fromS("METADATA")))
                .updateExpression("SET lastActivity = :now, GSI1SK = :key")
                .expressionAttributeValues(
                    Map.of(":now", fromS(time), ":key", fromS("LASTUPDATE#" + time + "#" + PK))));
  }

  private Map<String, Long> requests(Runnable operation) {
    return table.requests(headway, operation);
  }
}
