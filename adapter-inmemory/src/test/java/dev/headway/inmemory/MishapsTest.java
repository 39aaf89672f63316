package dev.headway.inmemory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headway.Headway;
import dev.headway.contract.Gate;
import dev.headway.contract.Wallet;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.events.Event;
import dev.headway.events.Listener;
import dev.headway.port.HistoryMode;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What users' own tests can make the storage do, and what a listener hears of it. */
class MishapsTest {
  private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

  private final InMemoryStorage storage = InMemoryStorage.create(InstantSource.fixed(NOON));
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Headway headway =
      Headway.builder(storage).listener(events::add).timeout(Duration.ofMillis(500)).build();
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);

  @BeforeEach
  void create() throws InterruptedException {
    assertThat(wallets.create("w1", Wallet.of(0)).time()).isEqualTo(NOON);
    assertThat(events.take())
        .isInstanceOfSatisfying(
            Event.Committed.class, committed -> assertThat(committed.writes()).isEqualTo(1));
    assertThat(events.take()).isInstanceOf(Event.HistoryWritten.class);
  }

  @AfterEach
  void close() {
    headway.close();
  }

  @Test
  void aFailureAConflictAndALostReplyAreSurvivedAndReported() throws InterruptedException {
    AtomicInteger runs = new AtomicInteger();
    storage.mishaps().failNextCommit();
    storage.mishaps().conflictOnNextCommit();
    storage.mishaps().loseNextReply();

    assertThat(wallets.update("w1", wallet -> Wallet.of(runs.incrementAndGet())).number())
        .isEqualTo(2);

    assertThat(runs).hasValue(2);
    assertThat(untilA(Event.Committed.class))
        .filteredOn(event -> !(event instanceof Event.Claimed))
        .map(event -> event.getClass().getSimpleName())
        .containsExactly("Retried", "Conflicted", "Retried", "Committed");
  }

  @Test
  void anOutageAfterALostReplyIsUnknownUntilItHeals() throws InterruptedException {
    storage.mishaps().loseNextReplyAndGoDown();

    String ticket =
        catchThrowableOfType(
                OutcomeUnknownException.class, () -> wallets.update("w1", Wallet.deposit(1)))
            .ticket();
    assertThat(untilA(Event.OutcomeUnknown.class)).endsWith(new Event.OutcomeUnknown("WALLET"));
    assertThatThrownBy(() -> wallets.get("w1"))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("told to be");

    storage.mishaps().heal();
    assertThat(wallets.settle(ticket)).isInstanceOf(Fate.Applied.class);
  }

  @Test
  void aListenerThatBlocksAndThrowsHoldsUpNothingAndLearnsWhatItMissed()
      throws InterruptedException {
    Gate gate = new Gate();
    events.clear();
    Listener bad =
        event -> {
          events.add(gate.pass(() -> event));
          throw new IllegalStateException("broken listener");
        };
    try (Headway heard =
        Headway.builder(InMemoryStorage.create(HistoryMode.TRANSACTION)).listener(bad).build()) {
      Records<Wallet> busy = heard.records("WALLET", Wallet.class);
      busy.create("w1", Wallet.of(0));
      gate.awaitArrival();
      IntStream.range(0, 10_005).forEach(i -> busy.update("w1", Wallet.deposit(1)));
      gate.open();

      assertThat(untilA(Event.Dropped.class)).hasSize(10_002).endsWith(new Event.Dropped(5));
    }
  }

  @Test
  void historyLagIsReported() throws InterruptedException {
    try (Headway carrying =
        Headway.builder(InMemoryStorage.create(HistoryMode.AFTER_UPDATE))
            .listener(events::add)
            .build()) {
      carrying
          .records("WALLET", Wallet.class)
          .create("w1", Wallet.of(0), WriteOptions.requestId("r1"));

      assertThat(untilA(Event.HistoryWritten.class))
          .last()
          .isInstanceOfSatisfying(
              Event.HistoryWritten.class,
              written -> {
                assertThat(written.items()).isEqualTo(2);
                assertThat(written.lag()).isBetween(Duration.ZERO, Duration.ofMinutes(1));
              });
    }
  }

  private List<Event> untilA(Class<? extends Event> type) throws InterruptedException {
    List<Event> heard = new ArrayList<>();
    do {
      heard.add(events.take());
    } while (!type.isInstance(heard.get(heard.size() - 1)));
    return heard;
  }
}
