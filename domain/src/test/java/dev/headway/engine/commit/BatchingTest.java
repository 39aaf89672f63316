package dev.headway.engine.commit;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.engine.WalletRig;
import dev.headway.errors.InvalidInputException;
import dev.headway.events.Event;
import dev.headway.port.CommitResult;
import dev.headway.port.HistoryMode;
import dev.headway.records.Decision;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How many calls share a commit. */
class BatchingTest extends WalletRig {

  @Test
  void writersInALoopAreGatheredIntoOneCommitEachRound() {
    burst(
        8,
        writer ->
            meanwhile(
                () ->
                    IntStream.range(0, 4)
                        .forEach(
                            round -> {
                              wallets.update("w1", deposit(1));
                              scheduler.sleep((writer + 1) * MS / 4);
                            })));

    assertThat(commitSizes()).containsExactly(8, 8, 8, 8);
    assertThat(requests(CommitCall.class))
        .containsExactly("commit@0", "commit@12", "commit@24", "commit@36");
    assertThat(heard(Event.Committed.class))
        .map(Event.Committed::took)
        .containsOnly(Duration.ofMillis(10));
  }

  @Test
  void callersWhoNeverComeBackAreWaitedForLessAndLess() {
    for (int round = 0; round < 4; round++) {
      int before = calls(CommitCall.class).size();
      IntStream.range(0, 4)
          .forEach(
              i -> {
                var unused = wallets.async().update("w1", deposit(1));
              });
      while (calls(CommitCall.class).size() == before && millis() < 100) {
        sleep(1);
      }
    }

    assertThat(requests(CommitCall.class))
        .containsExactly("commit@0", "commit@15", "commit@30", "commit@40");
  }

  @Test
  void slowFunctionsEndABatchAfterTwentyMilliseconds() {
    burst(
        7,
        i ->
            wallets
                .async()
                .update(
                    "w1",
                    wallet -> {
                      sleep(10);
                      return wallet;
                    }));

    assertThat(commitSizes()).containsExactly(3, 3, 1);
  }

  @Test
  void aHeadCarriesAThousandNewVersionsOrTwoMegabytes() {
    burst(1001, i -> wallets.async().update("w1", wallet -> wallet));
    assertThat(commitSizes()).containsExactly(1000, 1);

    wallets.update("w1", wallet -> withItemOf(128 * 1024));
    settle();
    burst(17, i -> wallets.async().update("w1", wallet -> wallet));
    assertThat(commitSizes()).containsExactly(16, 1);
  }

  @Test
  void versionsThatDifferMuchFillTheHeadSooner() {
    burst(9, i -> wallets.async().update("w1", wallet -> new Wallet(("" + i).repeat(10_000), 0)));

    assertThat(commitSizes()).containsExactly(4, 4, 1);
  }

  @Test
  void aTransactionHoldsAHundredItemsOrTwoHundredKilobytes() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    burst(100, i -> wallets.async().update("w1", deposit(1)));
    burst(50, i -> wallets.async().update("w1", deposit(1), WriteOptions.requestId("r" + i)));
    burst(5, i -> wallets.async().update("w1", wallet -> withItemOf(50 * 1024)));
    burst(
        4,
        i ->
            wallets
                .async()
                .update(
                    "w1",
                    wallet -> withItemOf(50 * 1024),
                    WriteOptions.defaults().withAuthor("a")));

    assertThat(commitSizes()).containsExactly(99, 1, 49, 1, 4, 1, 3, 1);
  }

  @Test
  void postsLeaveRoomForTheHeadAndAReceipt() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "");
    settle();

    burst(99, i -> inbox.postAsync("c1", "", WriteOptions.defaults()));
    burst(5, i -> inbox.postAsync("c1", "x".repeat(50 * 1024 - 256 - 11), WriteOptions.defaults()));
    burst(4, i -> inbox.postAsync("c1", "x".repeat(50 * 1024 - 256 - 10), WriteOptions.defaults()));

    assertThat(commitSizes()).containsExactly(98, 1, 4, 1, 3, 1);
  }

  @Test
  void requestIdsAreLookedUpAHundredAtATimeAndTakeRoomOnTheHead() {
    burst(
        102,
        i ->
            wallets
                .async()
                .update(
                    "w1",
                    deposit(1),
                    i == 0 ? WriteOptions.defaults() : WriteOptions.requestId("r" + i)));
    assertThat(commitSizes()).containsExactly(101, 1);

    settle();
    burst(
        70,
        i ->
            wallets
                .async()
                .decide(
                    "w1",
                    String.class,
                    wallet -> Decision.keep(),
                    WriteOptions.requestId("%0493d".formatted(i))));
    assertThat(commitSizes()).containsExactly(62, 8);
  }

  @Test
  void aCallThatTheStoreFindsInvalidFailsAlone() {
    always(
        CommitCall.class,
        call -> {
          if (call.args().commits().get(0).next().carried().stream()
              .anyMatch(version -> version.state().text("owner").equals("bad"))) {
            throw new InvalidInputException("too large", null);
          }
          return call.proceed();
        });
    var writes =
        Stream.of("a", "bad", "c")
            .map(owner -> wallets.async().update("w1", wallet -> new Wallet(owner, 0)))
            .toList();
    sleep(15);
    burst(2, i -> wallets.async().update("w1", deposit(1)));

    assertThat(failure(writes.get(1))).isInstanceOf(InvalidInputException.class);
    assertThat(commitSizes()).containsExactly(1, 1, 2);
    assertThat(rival.history("w1").stream().map(version -> version.state().owner()))
        .containsExactly("ann", "a", "c", "c", "c");
  }

  @Test
  void aThrottledCommitIsSentAgainAsItIsAfterPausesThatASuccessResets() {
    AtomicInteger runs = new AtomicInteger();
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    var first = wallets.async().update("w1", wallet -> Wallet.of(runs.incrementAndGet()));
    sleep(5);

    assertThat(wallets.update("w1", deposit(10)).state().balance()).isEqualTo(11);
    assertThat(join(first).number()).isEqualTo(2);
    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("commit@0", "commit@15", "commit@35", "commit@50");

    settle();
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    wallets.update("w1", deposit(1));
    assertThat(requests(CommitCall.class)).containsExactly("commit@0", "commit@15");
  }

  @Test
  void historyLetsTheNextCommitGoFirst() {
    latency = 6 * MS;
    wallets.create("w2", Wallet.of(0));
    headway.flush();
    assertThat(requests()).containsExactly("commit@0", "write@6");

    settle();
    IntStream.range(0, 3).forEach(i -> wallets.update("w2", deposit(1)));
    sleep(30);
    assertThat(requests())
        .containsExactly("commit@0", "commit@6", "commit@12", "write 2@14", "write@20");
  }

  @Test
  void theItemsOfRecordsThatAreSeldomWrittenShareTheirRequests() {
    rival.create("w2", Wallet.of(0));
    rival.create("w3", Wallet.of(0));
    Records<Wallet> carrying = builder(memory).build().records("WALLET", Wallet.class);
    Stream.of("w2", "w3").forEach(id -> carrying.update(id, deposit(1)));
    settle();

    Stream.of("w2", "w3").forEach(id -> wallets.update(id, deposit(1)));
    sleep(500);

    assertThat(requests(WriteCall.class, MissingCall.class))
        .containsExactly("write 2@45", "missing 2@170");
  }

  @Test
  void aCallThatDoesNotFitIsNotOvertakenAndAloneAlwaysFits() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);

    assertThat(
            burst(
                3,
                i ->
                    wallets
                        .async()
                        .update("w1", wallet -> i == 1 ? withItemOf(300 * 1024) : Wallet.of(0))))
        .map(Version::number)
        .containsExactly(2L, 3L, 4L);
    assertThat(commitSizes()).containsExactly(1, 1, 1);
  }

  @Test
  void aRepeatSharesTheCommitOfItsFirstCall() {
    burst(3, i -> wallets.async().update("w1", deposit(1), WriteOptions.requestId("r" + i / 2)));

    assertThat(commitSizes()).containsExactly(3);
  }

  @Test
  void aTransactionHoldsThreeAndAHalfMegabytesInWhichEachStateCountsTwice() {
    List<Ref<Wallet>> five = IntStream.range(2, 7).mapToObj(i -> wallets.ref("w" + i)).toList();
    IntConsumer write =
        bytes ->
            headway
                .transactions()
                .run(
                    five,
                    transaction -> five.forEach(ref -> transaction.set(ref, withItemOf(bytes))));

    write.accept(350_000);
    assertThatThrownBy(() -> write.accept(350_001))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("3500010 bytes");
  }

  /** An item has 256 bytes, its id, 3 for its note, and here 19 around the owner. */
  private static Wallet withItemOf(int bytes) {
    return new Wallet("x".repeat(bytes - 277), 0);
  }
}
