package dev.headway.engine.commit;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.FenceCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.TrimCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.PortRequest;
import dev.headway.contract.Wallet;
import dev.headway.engine.WalletRig;
import dev.headway.errors.StoreRejectedException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.JournalStore;
import dev.headway.port.Retention;
import dev.headway.port.Storage;
import dev.headway.port.Trim;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.Decision;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that adds make, and when. */
class AddTest extends WalletRig {
  private static final Class<AddCall> ADD = AddCall.class;

  private final JournalStore journals = store.journals().orElseThrow();
  private Counter<Wallet> balance;

  @BeforeEach
  void declare() {
    balance = wallets.counter("balance", Bounds.atLeast(0));
  }

  @Test
  void anAddOnAStaleHeadIsOneRequestAndWritesOnlyItsOwnItem() {
    othersAdd(3);

    assertThat(add(1).number()).isEqualTo(5);
    sleep(1000);

    assertThat(requests()).containsExactly("add@0", "write@35");
    assertThat(commitSizes()).containsExactly(1);
  }

  @Test
  void aWriterThatMeetsNoOtherGoesOverToCommitsAndBackAgain() {
    IntStream.range(0, 9).forEach(i -> add(1));
    assertThat(List.of(calls(ADD).size(), calls(CommitCall.class).size())).containsExactly(7, 2);
    assertThat(head().journal().entries()).isEmpty();
    startListing();

    othersAdd(1);
    IntStream.range(0, 12).forEach(i -> add(1));

    assertThat(List.of(calls(ADD).size(), calls(CommitCall.class).size())).containsExactly(12, 1);
  }

  @Test
  void aLoneWriterCommitsBeforeItsJournalCostsAWriteUnit() {
    IntStream.range(0, 3)
        .forEach(
            i ->
                wallets.add(
                    "w1", balance.by(1), WriteOptions.defaults().withReason("x".repeat(300))));

    assertThat(requests(ADD, CommitCall.class))
        .startsWith("add@0", "add@10")
        .last()
        .asString()
        .startsWith("commit");
  }

  @Test
  void anAddThatFallsBehindItsLimitIsSoughtAndSentWithAWiderOne() {
    before(ADD, () -> othersAdd(70));
    before(ADD, () -> othersAdd(100));

    assertThat(add(1).number()).isEqualTo(172);

    assertThat(requests(ADD, VersionsCall.class, FenceCall.class))
        .containsExactly("add@0", "add@10", "add@20");
    assertThat(
            calls(ADD).stream()
                .map(call -> call.args().add().limit() - call.args().add().seen().latest()))
        .containsExactly(65L, 65L, 201L);
  }

  @Test
  void aFullJournalIsTakenOverByACommit() {
    othersAdd(2100);
    reopen(builder -> builder);

    assertThat(add(1).number()).isEqualTo(2102);
    headway.flush();

    assertThat(calls(ADD)).isEmpty();
    assertThat(head().journal().entries()).isEmpty();
    assertThat(items()).hasSize(2102);
  }

  @Test
  void largeAddsAndLargeOrFineNumbersAreCommitted() {
    Records<BigDecimal> decimals = headway.records("DECIMAL", BigDecimal.class);
    Counter<BigDecimal> value = decimals.counter("value", Bounds.none());
    List<Runnable> adds =
        List.of(
            () ->
                wallets.add(
                    "w1",
                    balance.by(1),
                    WriteOptions.requestId("r".repeat(500)).withReason("x".repeat(600))),
            () -> wallets.add("large", balance.by(1)),
            () -> decimals.add("d", value.by(new BigDecimal("1E-10"))),
            () -> decimals.add("d", value.by(1)),
            () -> decimals.add("e", value.by(new BigDecimal("1E+19"))));
    wallets.create("large", new Wallet("x".repeat(50_000), 0));
    decimals.create("d", BigDecimal.ONE);
    decimals.create("e", BigDecimal.ONE);

    adds.forEach(Runnable::run);

    assertThat(calls(ADD)).isEmpty();
    assertThat(decimals.get("d").orElseThrow().state()).isEqualTo(new BigDecimal("2.0000000001"));
  }

  @Test
  void anAddWaitsForAClaimersCommitAndNoLongerThanItMust() {
    othersAdd(1);
    store.claim(KEY, ANY);
    Head claimed = head();
    Head used =
        new Head(
            new Head.Token(2, "used", 1),
            claimed.newest(),
            1,
            claimed.expiring(),
            List.of(),
            claimed.carried(),
            List.of(),
            List.of(),
            List.of(),
            claimed.journal().afterCommit(1));
    scheduler.schedule(
        () -> store.commit(List.of(new Commit(KEY, claimed, used, List.of())), ANY), 30 * MS);

    add(1);
    assertThat(head().token().commitId()).isEqualTo("used");
    assertThat(millis()).isLessThan(65);
  }

  @Test
  void aClaimThatIsNeverUsedHoldsAddsUpBrieflyAndLongerEachTime() {
    othersAdd(1);
    List<Long> waits = new ArrayList<>();
    for (int claim = 0; claim < 3; claim++) {
      store.claim(KEY, ANY);
      startListing();
      add(1);
      waits.add(millis() / 80);
      othersAdd(1);
    }

    assertThat(waits).containsExactly(1L, 4L, 16L);
  }

  @Test
  void aSlowFunctionGetsItsTurnAmongBusyAdders() {
    AtomicBoolean done = new AtomicBoolean();
    List<CompletableFuture<Void>> adders =
        Stream.generate(() -> builder(storage).build().records("WALLET", Wallet.class))
            .limit(4)
            .map(
                adder ->
                    meanwhile(
                        () -> {
                          while (!done.get() && millis() < 20_000) {
                            adder.add("w1", balance.by(1));
                          }
                        }))
            .toList();
    sleep(100);

    wallets.update(
        "w1",
        wallet -> {
          sleep(400);
          return wallet;
        });
    done.set(true);

    assertThat(millis()).isLessThan(4000);
    adders.forEach(this::join);
  }

  @Test
  void anAddThatKeepsLosingToCommitsIsCommittedItself() {
    always(
        ADD,
        call -> {
          rival.update("w1", deposit(1));
          return call.proceed();
        });

    assertThat(add(100).state().balance()).isEqualTo(104);
    assertThat(requests(ADD, CommitCall.class)).last().asString().startsWith("commit");
  }

  @Test
  void aCommitClaimsAtOnceWhereAddsWouldOutrunIt() {
    add(1);
    before(ADD, () -> othersAdd(3));
    add(1);
    startListing();

    wallets.update("w1", deposit(1));

    assertThat(requests(ClaimCall.class, CommitCall.class, HeadsCall.class))
        .endsWith("claim@0", "commit@10");
  }

  @Test
  void aFunctionThatWritesNothingLeavesNoClaimForAddsToWaitFor() {
    add(1);
    before(ADD, () -> othersAdd(3));
    add(1);
    wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(1000));
    assertThat(calls(ClaimCall.class)).isEmpty();

    before(ADD, () -> othersAdd(9));
    add(1);
    before(ClaimCall.class, () -> othersAdd(100));
    wallets.decide(
        "w1",
        Wallet.Refusal.class,
        wallet -> wallet.balance() < 100 ? Decision.write(wallet) : Decision.keep());

    assertThat(calls(ClaimCall.class)).hasSize(1);
    assertThat(head().awaitsClaimer()).isFalse();
  }

  @Test
  void aHeadThatIsProbablyTrimmedIsReadFirst() {
    add(1);
    before(ADD, () -> othersAdd(3));
    add(1);
    settle();

    add(1);

    assertThat(requests(ADD, HeadsCall.class)).containsExactly("heads@0", "add@10");
  }

  @Test
  void throttledAddsAreSpacedOutUntilTheThrottlingHasLongEnded() {
    IntStream.range(0, 6).forEach(i -> once(ADD, call -> new CommitResult.TryAgain(down)));
    add(1);
    LongUnaryOperator time =
        count -> {
          startListing();
          LongStream.range(0, count)
              .forEach(
                  i -> {
                    othersAdd(1);
                    add(1);
                  });
          return millis() / count;
        };

    assertThat(time.applyAsLong(5)).isBetween(50L, 75L);
    assertThat(time.applyAsLong(80)).isBetween(20L, 50L);
    assertThat(time.applyAsLong(5)).isEqualTo(10);
  }

  @Test
  void aTrimWritesWhatOthersLeftFirstAndIsAimedAgainIfAShorterOneOvertakesIt() {
    othersAdd(28);
    reopen(builder -> builder);
    before(TrimCall.class, () -> journals.trim(new Trim(KEY, head(), 2), ANY));

    add(1);
    headway.flush();

    assertThat(
            requests(MissingCall.class, TrimCall.class).stream()
                .map(request -> request.split("[ @]", -1)[0]))
        .containsExactly("missing", "trim", "trim");
    assertThat(head().base()).isGreaterThan(10);
    assertThat(items()).containsAll(LongStream.rangeClosed(1, head().base()).boxed().toList());
  }

  @Test
  void underThrottlingATrimThatOverlapsAnotherLooksFirst() {
    othersAdd(38);
    reopen(builder -> builder);
    once(ADD, call -> new CommitResult.TryAgain(down));
    before(MissingCall.class, () -> journals.trim(new Trim(KEY, head(), 2), ANY));

    add(1);
    headway.flush();

    assertThat(calls(TrimCall.class)).hasSize(1);
    assertThat(head().base()).isGreaterThan(10);
  }

  @Test
  void nothingIsTrimmedWhileItsItemsCannotBeWritten() {
    othersAdd(28);
    reopen(builder -> builder);
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));

    add(1);
    sleep(5000);

    assertThat(calls(TrimCall.class)).isEmpty();
    assertThat(wallets.history("w1").stream()).hasSize(30);
  }

  @Test
  void anAddThatIsFoundAfterItsEntryHasGoneStillPrunes() {
    IntStream.range(0, 3).forEach(i -> wallets.update("w1", deposit(1)));
    settle();
    once(
        ADD,
        call -> {
          call.proceed();
          rival.update("w1", deposit(1));
          return new CommitResult.Unknown(down);
        });

    keepingLast(headway, 3).add("w1", balance.by(1));
    headway.flush();

    assertThat(items()).containsExactly(3L, 4L, 5L, 6L);
  }

  @Test
  void anAddThatItsTypeCannotReadBackStillStands() {
    record Pair(long first, long second) {
      Pair {
        if (first + second > 10) {
          throw new IllegalArgumentException("too much");
        }
      }
    }
    Records<Pair> pairs = headway.records("PAIR", Pair.class);
    pairs.create("p", new Pair(0, 0));
    Records<Pair> cold = builder(storage).build().records("PAIR", Pair.class);
    before(ADD, () -> cold.add("p", cold.counter("second", Bounds.atMost(10)).by(6)));

    var written =
        (Outcome.Written<Pair, OutOfBounds>)
            pairs.add("p", pairs.counter("first", Bounds.atMost(10)).by(6));

    assertThat(written.version().number()).isEqualTo(3);
    assertThatThrownBy(written.version()::state)
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContaining("was written");

    Counter<Pair> first = pairs.counter("first", Bounds.atMost(10));
    assertThatThrownBy(() -> pairs.add("p", first.by(-1)))
        .isInstanceOf(UnreadableStateException.class);
    pairs.add("p", first.by(-2));
    assertThat(pairs.get("p").orElseThrow().state()).isEqualTo(new Pair(4, 6));
  }

  @Tag("sweep")
  @ParameterizedTest
  @CsvSource({
    "true,true,120",
    "true,true,300",
    "false,true,300",
    "false,false,40",
    "false,false,120",
    "true,false,300",
    "false,false,300"
  })
  void aProcessThatIsFarSlowerThanItsRivalsGetsItsTurns(
      boolean adds, boolean rivalsAdd, long roundTrip) {
    AtomicBoolean done = new AtomicBoolean();
    BiConsumer<Records<Wallet>, Boolean> write =
        (records, add) -> {
          if (add) {
            records.add("w1", balance.by(1));
          } else {
            records.update("w1", deposit(1));
          }
        };
    SplittableRandom seeds = new SplittableRandom(1);
    Storage near =
        new InterceptedStorage(
            memory,
            new PortHandler() {
              @Override
              public <R> R handle(PortRequest<?, R> call) {
                sleep(2);
                R reply = call.proceed();
                sleep(2);
                return reply;
              }
            });
    List<CompletableFuture<Void>> rivals =
        Stream.generate(
                () -> builder(near).random(seeds.split()).build().records("WALLET", Wallet.class))
            .limit(4)
            .map(
                records ->
                    meanwhile(
                        () -> {
                          while (!done.get()) {
                            write.accept(records, rivalsAdd);
                          }
                        }))
            .toList();
    latency = roundTrip * MS;

    try {
      IntStream.range(0, 3).forEach(i -> write.accept(wallets, adds));
    } finally {
      done.set(true);
    }

    rivals.forEach(this::join);
    assertThat(millis()).as("three writes").isLessThan(15_000);
  }

  @Test
  void underRetentionAnOldHeadIsReadFirstSoThatALostRequestHasAnOutcome() {
    Records<Wallet> brief = keepingLast(headway, 3);
    for (Runnable write :
        List.<Runnable>of(
            () -> brief.add("w1", balance.by(1)), () -> brief.update("w1", deposit(1)))) {
      IntStream.range(0, 10).forEach(i -> keepingLast(other, 3).update("w1", deposit(1)));
      settle();
      once(ADD, call -> new CommitResult.Unknown(down));
      once(CommitCall.class, call -> new CommitResult.Unknown(down));
      write.run();
      assertThat(requests().get(0)).isEqualTo("heads@0");
      heal();
    }

    assertThat(wallets.get("w1").orElseThrow().state().balance()).isEqualTo(22);
  }

  private Version<Wallet> add(long amount) {
    return ((Outcome.Written<Wallet, OutOfBounds>) wallets.add("w1", balance.by(amount))).version();
  }

  /** Adds as processes would that die before they write any item. */
  private void othersAdd(int count) {
    Attributes one = Attributes.builder(1).put("balance", 1).build();
    for (int i = 0; i < count; i++) {
      Addition entry =
          new Addition(
              "other " + head().latest(),
              now,
              List.of(new Addition.Part(one, Attributes.EMPTY, Retention.ALL, "", "")));
      assertThat(journals.add(new Add(KEY, head(), entry, Long.MAX_VALUE, Map.of()), ANY))
          .isInstanceOf(CommitResult.Added.class);
    }
  }
}
