package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.RequestIdException;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.transactions.TransactionResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Atomic writes to several records. */
abstract class TransferContract extends Fixture {
  record Moved(int transfer, long amount) {}

  TransferContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void createWallets() {
    wallets.create("a", Wallet.of(100));
    wallets.create("b", Wallet.of(0));
  }

  @Test
  @NeedsTransactions
  void recordsOfDifferentTypesChangeTogether() {
    Ref<Wallet> wallet = wallets.ref("a");
    Ref<Wallet> checked = wallets.ref("b");
    Ref<String> order = headway.records("ORDER", String.class).ref("o1");

    TransactionResult<String> result =
        headway
            .transactions()
            .run(
                List.of(wallet, order, checked),
                transaction -> {
                  transaction.set(wallet, deposit(-30).apply(transaction.get(wallet)));
                  transaction.set(
                      order,
                      transaction.find(order).orElse("paid, leaving ")
                          + transaction.get(wallet).balance());
                });

    assertThat(result.version(order).state()).isEqualTo("paid, leaving 70");
    assertThat(rival.get("a")).contains(result.version(wallet));
    assertThat(result.version(checked).number()).isEqualTo(1);
    assertThat(balances("b")).containsExactly(0L);
  }

  @Test
  @NeedsTransactions
  void aRefusalIsConfirmedAndUnderARequestIdStays() {
    rival.update("b", deposit(50));
    assertThat(transfer(headway, "b", "a", 50, WriteOptions.defaults()).refusal()).isEmpty();

    assertThat(transfer(headway, "b", "a", 1, WriteOptions.requestId("r1")).refusal())
        .contains(Wallet.Refusal.INSUFFICIENT_FUNDS);
    rival.update("b", deposit(5));

    assertThat(transfer(another(), "b", "a", 1, WriteOptions.requestId("r1")))
        .extracting(TransactionResult::refusal, TransactionResult::replay)
        .containsExactly(Optional.of(Wallet.Refusal.INSUFFICIENT_FUNDS), true);
    assertThat(balances("a")).containsExactly(100L, 150L);
  }

  @Test
  @NeedsTransactions
  void aRequestIdTransfersOnceAndOnlyBetweenItsRecords() {
    transfer(headway, "a", "b", 10, WriteOptions.requestId("r1"));
    wallets.create("c", Wallet.of(0));

    TransactionResult<Wallet.Refusal> repeat =
        transfer(headway, "a", "b", 10, WriteOptions.requestId("r1"));

    assertThat(repeat.version(wallets.ref("b")))
        .extracting(Version::state, Version::replay)
        .containsExactly(Wallet.of(10), true);
    assertThatThrownBy(() -> transfer(headway, "a", "c", 10, WriteOptions.requestId("r1")))
        .isInstanceOf(RequestIdException.class);
    assertThat(balances("a")).containsExactly(100L, 90L);
  }

  @Test
  @NeedsTransactions
  void anUnknownTransferSettlesEitherWay() {
    loseNextReply(() -> probe.cut(CommitCall.class));
    String applied = unknown(() -> transfer(headway, "a", "b", 10, briefly()));
    String lost = unknown(() -> transfer(headway, "a", "b", 20, briefly()));
    Headway other = another();

    assertThat(other.transactions().settle(lost)).isInstanceOf(Fate.NotApplied.class);
    assertThat(other.transactions().settle(applied))
        .isInstanceOfSatisfying(
            Fate.Applied.class,
            fate ->
                assertThat(
                        ((TransactionResult<?>) fate.result())
                            .version(other.records("WALLET", Wallet.class).ref("b"))
                            .state())
                    .isEqualTo(Wallet.of(10)));
  }

  @Test
  @NeedsTransactions
  void aLostReplyIsDecidedOnAWrittenRecordWhenOnlyACheckedOneMoves() {
    Ref<Wallet> written = wallets.ref("b");
    Ref<Wallet> checked = wallets.ref("a");
    assertThat(
            headway
                .transactions()
                .run(List.of(written, checked), transaction -> {})
                .version(checked)
                .number())
        .isEqualTo(1);
    probe.once(
        CommitCall.class,
        real -> {
          rival.update("a", deposit(1));
          return LOST;
        });

    headway
        .transactions()
        .run(
            List.of(written, checked),
            transaction -> transaction.set(written, transaction.get(checked)));

    assertThat(balances("b")).containsExactly(0L, 101L);
  }

  @Test
  @NeedsTransactions
  void aRepeatIsAReplayThoughItsFirstAttemptLandsBetweenItsTwoMarkerReads() {
    transfer(headway, "a", "b", 1, WriteOptions.defaults());
    probe.once(
        MarkersCall.class,
        real -> {
          var none = real.proceed();
          transfer(another(), "a", "b", 10, WriteOptions.requestId("r1"));
          return none;
        });

    assertThat(transfer(headway, "a", "b", 10, WriteOptions.requestId("r1")).replay()).isTrue();
    assertThat(balances("b")).containsExactly(0L, 1L, 11L);
  }

  @Test
  @NeedsTransactions
  void aTransferThatWaitsForAStuckRecordDoesNotHoldUpItsOtherOne() {
    Gate gate = new Gate();
    var stuck = wallets.async().update("a", wallet -> gate.pass(() -> wallet));
    gate.awaitArrival();
    Ref<Wallet> b = wallets.ref("b");
    // One thread's own writes would keep their order.
    List<CompletableFuture<?>> waiting = new ArrayList<>();
    inParallel(
        1,
        thread ->
            waiting.add(
                headway
                    .transactions()
                    .start(
                        List.of(wallets.ref("a"), b),
                        String.class,
                        transaction -> transaction.set(b, Wallet.of(-1)),
                        WriteOptions.defaults())));

    IntStream.range(0, 3).forEach(i -> wallets.update("b", deposit(1)));
    gate.open();

    CompletableFuture.allOf(stuck, waiting.get(0)).join();
    assertThat(balances("b")).containsExactly(0L, 1L, 2L, 3L, -1L);
  }

  @Test
  void whatCannotBeOneTransactionIsRefusedUpFront() {
    probe.takeCalls();
    Function<Integer, List<Ref<Wallet>>> many =
        count -> IntStream.range(0, count).mapToObj(i -> wallets.ref("w" + i)).toList();
    for (List<Ref<Wallet>> records :
        List.of(
            many.apply(51),
            many.apply(0),
            List.of(wallets.ref("a"), wallets.ref("a")),
            List.of(rival.ref("a")))) {
      assertThatThrownBy(() -> headway.transactions().run(records, transaction -> {}))
          .isInstanceOf(InvalidInputException.class);
    }
    failure(
        headway
            .transactions()
            .start(many.apply(34), String.class, transaction -> {}, WriteOptions.requestId("r1")),
        InvalidInputException.class);
    assertThat(probe.takeCalls()).doesNotContain(CommitCall.class, HeadsCall.class);
  }

  @Test
  @NeedsTransactions
  void theMostRecordsFitAndAMissingOneIsNotFound() {
    List<Ref<Wallet>> fifty = IntStream.range(0, 50).mapToObj(i -> wallets.ref("w" + i)).toList();
    headway
        .transactions()
        .run(fifty, transaction -> fifty.forEach(ref -> transaction.set(ref, Wallet.of(1))));

    assertThatThrownBy(() -> transfer(headway, "a", "nobody", 1, WriteOptions.defaults()))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("WALLET#nobody");
    assertThat(rival.getAll(fifty.stream().map(Ref::id).toList())).hasSize(50);
    assertThat(balances("a")).containsExactly(100L);
  }

  @Test
  @NeedsTransactions
  void sixteenThreadsInFourInstancesKeepTheTotalWithRepliesLost() {
    List<String> ids = IntStream.range(0, 10).mapToObj(i -> "w" + i).toList();
    ids.forEach(id -> wallets.create(id, Wallet.of(20)));
    List<Headway> instances =
        Stream.generate(() -> open(Headway.builder(probe.storage()))).limit(4).toList();
    AtomicInteger commits = new AtomicInteger();
    probe.always(
        CommitCall.class,
        real -> {
          var result = real.proceed();
          return commits.incrementAndGet() % 7 == 0 ? LOST : result;
        });
    Set<Integer> done = ConcurrentHashMap.newKeySet();

    inParallel(
        16,
        thread -> {
          Random random = new Random(thread);
          for (int number = 10 * thread; number < 10 * thread + 5; number++) {
            int from = random.nextInt(10);
            Headway instance = instances.get(thread % 4);
            WriteOptions options = WriteOptions.defaults().withReason("" + number);
            if (transfer(
                    instance,
                    ids.get(from),
                    ids.get((from + 1 + random.nextInt(9)) % 10),
                    1 + random.nextInt(20),
                    options)
                .refusal()
                .isEmpty()) {
              done.add(number);
            }
            instance.records("WALLET", Wallet.class).update(ids.get(from), deposit(0));
          }
        });

    List<Version<Wallet>> versions =
        ids.stream().flatMap(id -> rival.history(id).stream()).toList();
    assertThat(versions).allMatch(version -> version.state().balance() >= 0);
    assertThat(
            rival.getAll(ids).values().stream()
                .mapToLong(version -> version.state().balance())
                .sum())
        .isEqualTo(200);
    Map<Integer, List<Long>> sides =
        versions.stream()
            .flatMap(version -> version.note().change(Moved.class).stream())
            .collect(
                Collectors.groupingBy(
                    Moved::transfer, Collectors.mapping(Moved::amount, Collectors.toList())));
    assertThat(sides.keySet()).isNotEmpty().isEqualTo(done);
    assertThat(sides.values())
        .allMatch(amounts -> amounts.size() == 2 && amounts.get(0) + amounts.get(1) == 0);
  }

  private static TransactionResult<Wallet.Refusal> transfer(
      Headway instance, String from, String to, long amount, WriteOptions options) {
    Records<Wallet> records = instance.records("WALLET", Wallet.class);
    Ref<Wallet> payer = records.ref(from);
    Ref<Wallet> payee = records.ref(to);
    int number = options.getNote().reason().map(Integer::parseInt).orElse(0);
    return instance
        .transactions()
        .run(
            List.of(payer, payee),
            Wallet.Refusal.class,
            transaction -> {
              if (transaction.get(payer).balance() < amount) {
                transaction.refuse(Wallet.Refusal.INSUFFICIENT_FUNDS);
              }
              transaction.set(
                  payer,
                  deposit(-amount).apply(transaction.get(payer)),
                  new Moved(number, -amount));
              transaction.set(
                  payee, deposit(amount).apply(transaction.get(payee)), new Moved(number, amount));
            },
            options);
  }
}
