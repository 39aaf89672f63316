package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.feed.FeedChange;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.Outcome;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Link;
import dev.headway.timelines.Report;
import dev.headway.timelines.ReportChange;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens a dump of a table in stored format 1. Every later release must pass this with the same
 * dump.
 */
class FormatOneTest {
  record Deposit(long amount) {}

  static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");
  static final Index<Wallet> BY_OWNER =
      Index.<Wallet>of(
              "GSI2",
              (id, wallet, time) -> IndexKeys.of(Key.of(wallet.owner()), Key.of(wallet.balance())))
          .withShards(4);
  static final Index<String> BY_STATE =
      Index.of("GSI3", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)));
  static final ConversationAttribute<Integer> UNREAD =
      ConversationAttribute.of("unread", Integer.class, 0);

  private final TestTable table = new TestTable(Setup.MOTO_AFTER_UPDATE);
  private final Headway headway =
      table.open(
          Headway.builder(
              table
                  .storage(table.raw)
                  .withStream(table.streams())
                  .withClock(InstantSource.fixed(NOON))));
  private final Records<Wallet> wallets =
      headway.records("WALLET", Wallet.class, RecordOptions.index(BY_OWNER));
  private final Timeline<String> devices =
      headway.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
  private final Conversations<String> conversations =
      headway.conversations(String.class, ConversationOptions.<String>defaults().withAdminList(2));

  @BeforeEach
  void load() throws IOException {
    headway.ensureTable();
    for (JsonNode item :
        new ObjectMapper().readTree(new File("src/test/resources/format-1.json"))) {
      table.network =
          (request, next) -> next.send(request.with(request.json().deepCopy().set("Item", item)));
      table.client.putItem(put -> put.tableName(table.name));
    }
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void recordsOpenWithWhatTheirHeadsStillCarry() {
    assertThat(wallets.history("carrying").stream().map(version -> version.state().balance()))
        .containsExactly(1L, 11L, 111L);
    assertThat(wallets.version("carrying", 2).orElseThrow().note().change(Deposit.class))
        .contains(new Deposit(10));
    assertThat(
            wallets
                .update(
                    "carrying",
                    Wallet.deposit(10),
                    WriteOptions.requestId("riding").withFingerprint("10"))
                .number())
        .isEqualTo(2);
    assertThat(
            wallets.decide(
                "carrying",
                Wallet.Refusal.class,
                Wallet.withdraw(1),
                WriteOptions.requestId("refused")))
        .isEqualTo(new Outcome.Refused<>(Wallet.Refusal.INSUFFICIENT_FUNDS, true));
    assertThat(wallets.query(BY_OWNER, Key.of("ann")).stream().map(Version::id))
        .containsExactly("expiring", "carrying");
    assertThat(wallets.verifyIndexes(ScanOptions.defaults()).found()).isZero();
    assertThat(wallets.history("erased").stream().map(Version::status))
        .containsExactly(Version.Status.ERASED);
    assertThat(wallets.restore("deleted").state()).isEqualTo(Wallet.of(7));
    assertThat(wallets.create("fenced", Wallet.of(0)).number()).isEqualTo(1);

    assertThat(wallets.update("carrying", Wallet.deposit(1)).number()).isEqualTo(4);
    headway.flush();
    assertThat(wallets.audit(ScanOptions.defaults()).findings()).isEmpty();
  }

  @Test
  void aTimelinesOldHeadIsListedUntilARepairMovesIt() {
    assertThat(devices.query(BY_STATE, Key.of("FAULT")).stream().map(Report::id))
        .containsExactly("d1");

    assertThat(devices.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);

    assertThat(table.sortKeys("DEVICE#d1")).doesNotContain("CURRENT");
    assertThat(devices.query(BY_STATE, Key.of("FAULT")).stream())
        .containsExactly(devices.latest("d1").orElseThrow());
    assertThat(devices.verifyIndexes(ScanOptions.defaults()).found()).isZero();
  }

  @Test
  void anEraseRemovesATimelinesOldHead() {
    devices.erase("d1");

    assertThat(table.sortKeys("DEVICE#d1")).isEmpty();
  }

  @Test
  void itIsListedReplayedAndFollowed() {
    List<FeedChange> changes = new CopyOnWriteArrayList<>();
    table.network = Link.clear();
    Subscription all =
        wallets
            .onChange(changes::add)
            .and(devices.onChange(changes::add))
            .and(conversations.onChange(changes::add));
    List<Version<Wallet>> versions = wallets.allVersions(ScanOptions.defaults()).stream().toList();
    assertThat(versions).containsAll(wallets.history("carrying").stream().toList());

    // Loading the dump has put each head in the stream, as if one write had made it.
    for (FollowOptions start :
        List.of(FollowOptions.defaults(), FollowOptions.defaults().withReplay(phase -> {}))) {
      changes.clear();
      try (Follower follower = headway.tail(all, start)) {
        follower.awaitIdle(Duration.ofSeconds(30));
      }

      assertThat(changes)
          .filteredOn(VersionChange.class::isInstance)
          .<Object>map(change -> ((VersionChange<?>) change).version())
          .containsAll(versions);
      assertThat(changes)
          .filteredOn(ReportChange.class::isInstance)
          .hasSize((int) devices.allReports(ScanOptions.defaults()).stream().count())
          .isNotEmpty();
      assertThat(changes)
          .filteredOn(ConversationChange.class::isInstance)
          .map(change -> ((ConversationChange<?>) change).kind().name())
          .containsExactlyInAnyOrder("POSTED", "POSTED", "ERASED", "EDITED");
    }
  }

  @Test
  void aHeadStaysInFormatOneThroughAWrite() {
    wallets.update("carrying", Wallet.deposit(1), WriteOptions.requestId("new"));

    assertThat(table.get("WALLET#carrying", "v0")).containsEntry("hw_format", fromN("1"));
  }

  @Test
  void timelinesAndConversationsOpen() {
    devices.record("d1", NOON.plusNanos(1), "FAULT");
    assertThat(table.sortKeys("DEVICE#d1")).doesNotContain("CURRENT");
    assertThat(devices.reports("d1").stream().map(Report::state)).containsExactly("OK", "FAULT");
    assertThat(devices.query(BY_STATE, Key.of("FAULT")).stream())
        .containsExactly(new Report<>("d1", NOON.plusNanos(1), "FAULT"));

    Inbox<String> inbox = conversations.of("ann");
    assertThat(inbox.recent().stream())
        .singleElement()
        .extracting(Conversation::title, Conversation::preview, chat -> chat.get(UNREAD))
        .containsExactly("Trip", "hello, edited", 1);
    assertThat(inbox.archived().stream().map(Conversation::id)).containsExactly("old");
    assertThat(conversations.all().stream()).hasSize(2);
    assertThat(inbox.messages("c1").stream().map(Posted::message))
        .containsExactly(Optional.empty(), Optional.of("hello, edited"));
    assertThat(inbox.artifacts("c1", String.class).history("the plan").stream().map(Version::state))
        .containsExactly("draft", "final");
    assertThat(inbox.post("c1", "more").number()).isEqualTo(3);
  }
}
