package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.testbed.network.Link;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An erase returns only when the indexes that copy what it erases have caught up. */
class LaggingIndexTest {
  private static final String SECRET = "secret";
  private static final Duration LAG = Duration.ofMillis(900);

  private final TestTable table = new TestTable(Setup.MOTO_AFTER_UPDATE);

  /** Indexes are read from here while they lag. */
  private final TestTable snapshot = new TestTable(Setup.MOTO_AFTER_UPDATE);

  private final Index<Wallet> byBalance =
      Index.<Wallet>of(
              "GSI2", (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(wallet.balance())))
          .withState();
  private final Index<String> byState =
      Index.<String>of("GSI3", (id, state, time) -> IndexKeys.of(Key.of("all"), Key.of(time)))
          .withState();
  private final Headway headway = table.open();
  private final Records<Wallet> wallets = wallets(headway);
  private final Timeline<String> devices = devices(headway);
  private final Conversations<String> conversations = conversations(headway);
  private final Inbox<String> inbox = conversations.of("ann");

  @BeforeEach
  void createTables() {
    headway.ensureTable();
    Headway other = snapshot.open();
    wallets(other);
    devices(other);
    conversations(other);
    other.ensureTable();
  }

  @AfterEach
  void close() {
    try (snapshot) {
      table.close();
    }
  }

  @Test
  void theListsDropAnErasedConversationEvenFromAnEarlierPlace() {
    inbox.start("c1", SECRET);
    lag(LAG, "GSI1");
    inbox.post("c1", SECRET);
    inbox.archive("c1");

    inbox.erase("c1");

    assertThat(inbox.recent().page(10).items()).isEmpty();
  }

  @Test
  void soDoesTheListOverAllOwners() {
    inbox.start("c1", SECRET);
    lag(LAG, "hw_all_conversations");

    inbox.erase("c1");

    assertThat(conversations.all().page(10).items()).isEmpty();
  }

  @Test
  void thePreviewDropsAnErasedMessage() {
    inbox.start("c1", "");
    inbox.post("c1", SECRET);
    lag(LAG, "GSI1");

    inbox.eraseMessage("c1", 1);

    assertThat(inbox.recent().page(10).items()).map(Conversation::preview).containsExactly("");
  }

  @Test
  void anIndexWithStateDropsAnErasedRecordEvenFromAnEarlierPlace() {
    wallets.create("w1", new Wallet(SECRET, 0));
    headway.flush();
    lag(LAG, "GSI2");
    wallets.update("w1", Wallet.deposit(1));

    wallets.erase("w1");

    assertThat(wallets.query(byBalance, Key.of("all")).stream()).isEmpty();
  }

  @Test
  void andAnErasedTimeline() {
    devices.record("d1", SECRET);
    lag(LAG, "GSI3");

    devices.erase("d1");

    assertThat(devices.query(byState, Key.of("all")).stream()).isEmpty();
  }

  @Test
  void anIndexThatStaysBehindEndsTheEraseAndItsRepeatAsUnfinished() {
    wallets.create("w1", new Wallet(SECRET, 0));
    devices.record("d1", SECRET);
    headway.flush();
    lag(Duration.ofMinutes(1), "GSI[23]");

    try (Headway hurried =
        Headway.builder(table.storage(table.client)).timeout(Duration.ofMillis(800)).build()) {
      for (int attempt = 0; attempt < 2; attempt++) {
        for (Runnable erase :
            List.<Runnable>of(
                () -> wallets(hurried).erase("w1"), () -> devices(hurried).erase("d1"))) {
          assertThatThrownBy(erase::run)
              .isInstanceOf(OutcomeUnknownException.class)
              .hasMessageContaining("an index still shows");
        }
      }
    }
    assertThat(wallets.get("w1")).isEmpty();
  }

  /** Keeps an index as it is now, for that long. */
  private void lag(Duration lag, String index) {
    table
        .scan()
        .forEach(item -> snapshot.raw.putItem(put -> put.tableName(snapshot.name).item(item)));
    long end = System.nanoTime() + lag.toNanos();
    Link stale =
        (request, next) ->
            next.send(request.with(request.json().deepCopy().put("TableName", snapshot.name)));
    table.network =
        stale.onlyIf(
            request ->
                request.json().path("IndexName").asText().matches(index)
                    && System.nanoTime() < end);
  }

  private Records<Wallet> wallets(Headway instance) {
    return instance.records("WALLET", Wallet.class, RecordOptions.index(byBalance));
  }

  private Timeline<String> devices(Headway instance) {
    return instance.timeline("DEVICE", String.class, TimelineOptions.index(byState));
  }

  private static Conversations<String> conversations(Headway instance) {
    return instance.conversations(
        String.class, ConversationOptions.<String>defaults().withAdminList(1));
  }
}
