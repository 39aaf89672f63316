package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import dev.headway.testbed.network.Faults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.StreamViewType;

/**
 * The change feed on a table: its set-up, its requests, other programs' items and the stream's
 * errors.
 */
class TableStreamTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final FollowOptions QUICKLY =
      FollowOptions.defaults().withPollInterval(Duration.ofMillis(10));

  private final TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE);
  private final DynamoDbStorage storage = table.storage(table.client).withStream(table.streams());
  private final Headway headway = table.open(storage);
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
  private final List<VersionChange<Wallet>> changes = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void aTableWithoutAStreamNamesTheRemedyAndSetUpTurnsItOn() {
    assertThatThrownBy(() -> follow(QUICKLY))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContainingAll("has no stream", "ensureTable()");

    headway.ensureTable();
    wallets.create("w1", Wallet.of(1));
    follow(QUICKLY).awaitIdle(PATIENCE);

    assertThat(numbers()).containsExactly(1L);
  }

  @Test
  void aStreamWithoutBothImagesIsRefusedAndLeftAsItIs() {
    table.raw.updateTable(
        update ->
            update
                .tableName(table.name)
                .streamSpecification(
                    stream -> stream.streamEnabled(true).streamViewType(StreamViewType.NEW_IMAGE)));

    Stream.<Runnable>of(headway::ensureTable, () -> follow(QUICKLY))
        .forEach(
            call ->
                assertThatThrownBy(call::run)
                    .isInstanceOf(LayoutMismatchException.class)
                    .hasMessageContainingAll(
                        "NEW_IMAGE", "needs NEW_AND_OLD_IMAGES", "off and on again"));
    assertThat(table.meter.requests()).doesNotContainKey("UpdateTable");
  }

  @Test
  void aRecordsVersionsTakeNoRequestBeyondReadingTheStream() {
    headway.ensureTable();
    wallets.create("w1", Wallet.of(0));
    IntStream.range(0, 120)
        .mapToObj(i -> wallets.async().update("w1", Wallet.deposit(1)))
        .toList()
        .forEach(CompletableFuture::join);
    Amounts<Wallet> one = wallets.counter("balance", Bounds.none()).by(1);
    List<Records<Wallet>> adders = List.of(table.wallets(table.raw), table.wallets(table.raw));
    IntStream.range(0, 30).forEach(i -> adders.get(i % 2).add("w1", one));

    assertThat(
            table.requests(
                headway,
                () -> headway.tail(wallets.onChange(changes::add), QUICKLY).awaitIdle(PATIENCE)))
        .containsOnlyKeys("DescribeTable", "DescribeStream", "GetShardIterator", "GetRecords");
    assertThat(numbers()).isEqualTo(LongStream.rangeClosed(1, 151).boxed().toList());
  }

  @Test
  void otherProgramsItemsAreIgnoredInTheFeedAndInLists() {
    headway.ensureTable();
    table.put("ORDER#1", "v0", Map.of("Latest", fromN("1")));
    table.put("WALLET#", "v0", Map.of());
    table.put("WALLET#theirs", "v0", Map.of("balance", fromS("much")));
    wallets.create("w1", Wallet.of(1));
    table.put("WALLET#w1", "PROFILE", Map.of("Latest", fromN("9")));
    table.set("WALLET#w1", "v0", "theirs", fromS("added"));
    table.delete("WALLET#theirs", "v0");
    table.put("WALLET#theirs", "v0", Map.of());

    follow(QUICKLY).awaitIdle(PATIENCE);

    assertThat(numbers()).containsExactly(1L);
    assertThat(wallets.allVersions(ScanOptions.defaults()).stream()).hasSize(1);
  }

  @Test
  void aHandWrittenRecordsVersionsAreFollowedAndListedInItsLayout() {
    Headway unpadded =
        table.open(storage.withLayout(TableLayout.defaults().withUnpaddedVersions()).ensureTable());
    Records<Wallet> records = unpadded.records("WALLET", Wallet.class);
    for (int number = 1; number <= 10; number++) {
      Map<String, AttributeValue> state =
          Map.of(
              "owner", fromS("ann"), "balance", fromN("" + number), "Latest", fromN("" + number));
      table.put("WALLET#w1", "v0", state);
      table.put("WALLET#w1", "v" + number, state);
    }
    records.update("w1", Wallet.deposit(1));

    unpadded.tail(records.onChange(changes::add), QUICKLY).awaitIdle(PATIENCE);

    List<Long> all = LongStream.rangeClosed(1, 11).boxed().toList();
    assertThat(changes).map(change -> change.after().orElseThrow().balance()).isEqualTo(all);
    assertThat(records.allVersions(ScanOptions.defaults()).stream())
        .map(Version::number)
        .isEqualTo(all);
    assertThatThrownBy(() -> wallets.all(ScanOptions.defaults()).page(1))
        .isInstanceOf(LayoutMismatchException.class);
  }

  @Test
  void anotherLayoutIsAnErrorAndNeverAnEmptyListOrFeed() {
    headway.ensureTable();
    wallets.create("w1", Wallet.of(1));
    Headway prefixed =
        table.open(storage.withLayout(TableLayout.defaults().withVersionPrefix("ver")));
    Records<Wallet> otherPrefix = prefixed.records("WALLET", Wallet.class);
    Records<Wallet> otherKeys =
        table
            .open(storage.withLayout(TableLayout.defaults().withKeys("id", "part")))
            .records("WALLET", Wallet.class);

    Map.of(otherPrefix, "withVersionPrefix", otherKeys, "other keys")
        .forEach(
            (records, cause) ->
                Stream.<Runnable>of(
                        () -> records.all(ScanOptions.defaults()).page(1),
                        () -> records.allVersions(ScanOptions.defaults()).page(1),
                        () -> records.audit(ScanOptions.defaults()))
                    .forEach(
                        scan ->
                            assertThatThrownBy(scan::run)
                                .isInstanceOf(LayoutMismatchException.class)
                                .hasMessageContaining(cause)));
    assertThatThrownBy(
            prefixed.tail(
                    otherPrefix
                        .onChange(changes::add)
                        .onFailure(failure -> FeedFailure.Action.STOP),
                    QUICKLY)
                ::awaitEnd)
        .hasMessageContaining("withVersionPrefix");
  }

  @Test
  void aListOfAllVersionsIsOneScan() {
    Stream.of("a", "b", "c")
        .forEach(
            id ->
                IntStream.range(0, 4)
                    .forEach(i -> wallets.createOrUpdate(id, before -> Wallet.of(i))));

    assertThat(
            table.requests(
                headway,
                () -> assertThat(wallets.allVersions(ScanOptions.defaults()).stream()).hasSize(12)))
        .isEqualTo(Map.of("Scan", 1L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ExpiredIteratorException", "LimitExceededException", "ThrottlingException"})
  void aReadThatFailsForAWhileLosesAndRepeatsNothing(String code) {
    headway.ensureTable();
    wallets.create("w1", Wallet.of(1));
    Follower follower = follow(QUICKLY);
    follower.awaitIdle(PATIENCE);

    table.network =
        Faults.refuse(code)
            .onlyIf(Faults.first(3, request -> request.operation().equals("GetRecords")));
    wallets.update("w1", Wallet.deposit(1));
    follower.awaitIdle(PATIENCE);

    assertThat(numbers()).containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TrimmedDataAccessException", "ResourceNotFoundException"})
  void aPlaceThatHasExpiredIsAnErrorUnlessTheFollowerReplays(String code) {
    headway.ensureTable();
    wallets.create("w1", Wallet.of(1));
    try (Follower first = follow(QUICKLY)) {
      first.awaitIdle(PATIENCE);
    }
    wallets.update("w1", Wallet.deposit(1));
    table.network =
        Faults.refuse(code)
            .onlyIf(
                request ->
                    request.operation().equals("GetShardIterator")
                        && request.json().has("SequenceNumber"));

    assertThatThrownBy(() -> follow(QUICKLY))
        .isInstanceOf(FeedExpiredException.class)
        .hasMessageContainingAll("follower f", "expired", "withReplay");
    follow(QUICKLY.withReplay(phase -> {})).awaitIdle(PATIENCE);

    assertThat(numbers()).containsExactly(1L, 1L, 2L);
  }

  @Test
  void aReplayThatOutlastsItsIteratorMissesNothingAndRepeatsNothing() {
    headway.ensureTable();
    wallets.create("w1", Wallet.of(1));
    table.network =
        Faults.refuse("ExpiredIteratorException")
            .onlyIf(Faults.first(1, request -> request.operation().equals("GetRecords")));

    follow(QUICKLY.withReplay(phase -> wallets.update("w1", Wallet.deposit(1))))
        .awaitIdle(PATIENCE);

    assertThat(changes)
        .map(change -> change.version().number() + " " + change.replayed())
        .containsExactly("1 true", "2 true", "3 false");
  }

  @Test
  void aFollowerOfAQuietShardBecomesIdleThoughItsIteratorsKeepExpiring() {
    headway.ensureTable();
    AtomicInteger reads = new AtomicInteger();
    table.network =
        Faults.refuse("ExpiredIteratorException")
            .onlyIf(
                request ->
                    request.operation().equals("GetRecords") && reads.incrementAndGet() % 10 == 0);

    headway.tail(wallets.onChange(changes::add), QUICKLY).awaitIdle(PATIENCE);

    assertThat(changes).isEmpty();
  }

  @Test
  void deniedAccessEndsAFollowerWithItsCause() {
    headway.ensureTable();
    Follower follower = follow(QUICKLY);
    table.network =
        Faults.refuse("AccessDeniedException")
            .onlyIf(request -> request.operation().equals("GetRecords"));

    assertThatThrownBy(follower::awaitEnd)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContaining("access is denied");
  }

  @Test
  void anEditByTheLastReleaseIsFoundThoughItsHeadDoesNotNameIt() {
    headway.ensureTable();
    Conversations<String> conversations = headway.conversations(String.class);
    Inbox<String> inbox = conversations.of("ann");
    inbox.start("c1", "");
    Stream.of("one", "two").forEach(text -> inbox.post("c1", text));
    headway.flush();
    List<ConversationChange<String>> edits = new CopyOnWriteArrayList<>();
    Follower follower = headway.tail(conversations.onChange(edits::add), QUICKLY.fromNow());
    AttributeValue log = table.get("CONVERSATION#c1", "METADATA").get("hw_changes");
    // Release 0.1.0 leaves the list of changes as it is.
    table.network =
        (request, next) -> {
          ObjectNode body = request.json().deepCopy();
          JsonNode update = body.at("/TransactItems/0/Update");
          update.path("ExpressionAttributeNames").properties().stream()
              .filter(name -> name.getValue().asText().equals("hw_changes"))
              .forEach(
                  name ->
                      ((ObjectNode)
                              update.at(
                                  "/ExpressionAttributeValues/"
                                      + update
                                          .get("UpdateExpression")
                                          .asText()
                                          .replaceFirst(".*" + name.getKey() + "=(:\\w+).*", "$1")))
                          .put("B", log.b().asByteArray()));
          return next.send(request.with(body));
        };

    inbox.edit("c1", 2, text -> "edited");
    follower.awaitIdle(PATIENCE);

    assertThat(table.get("CONVERSATION#c1", "METADATA")).containsEntry("hw_changes", log);
    assertThat(edits)
        .map(
            change -> change.kind() + " " + change.message().flatMap(Posted::message).orElseThrow())
        .containsExactly("EDITED edited");
  }

  private Follower follow(FollowOptions options) {
    return headway.follow("f", wallets.onChange(changes::add), options);
  }

  private List<Long> numbers() {
    return changes.stream().map(change -> change.version().number()).toList();
  }
}
