package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static dev.headway.contract.Wallet.withdraw;
import static dev.headway.records.WriteOptions.requestId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.RequestIdException;
import dev.headway.port.RecordKey;
import dev.headway.records.Decision;
import dev.headway.records.Fate;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One id, one answer, for good. */
abstract class RequestIdContract extends Fixture {
  sealed interface Denial {}

  record Shortfall(long missing) implements Denial {}

  RequestIdContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aRepeatReturnsTheFirstVersionWhetherTheHeadCarriesItOrNot() {
    wallets.create("w1", Wallet.of(100));
    Version<Wallet> first = wallets.update("w1", deposit(10), requestId("r#1"));
    assertThat(first.replay()).isFalse();
    assertReplays(rival.update("w1", deposit(10), requestId("r#1")), first);

    headway.flush();
    wallets.update("w1", deposit(1));

    assertThat(storage.versions().head(new RecordKey("WALLET", "w1"), TIMEOUT).carriedMarkers())
        .isEmpty();
    assertReplays(
        another().records("WALLET", Wallet.class).update("w1", deposit(10), requestId("r#1")),
        first);
    assertReplays(wallets.async().update("w1", deposit(10), requestId("r#1")).join(), first);
    assertThat(balances("w1")).containsExactly(100L, 110L, 111L);
  }

  @Test
  void aRepeatedCreateIsAReplayAndIdsBelongToTheirRecord() {
    Version<Wallet> first = wallets.create("w1", Wallet.of(1), requestId("r1"));

    assertReplays(rival.create("w1", Wallet.of(1), requestId("r1")), first);
    assertThat(rival.create("w2", Wallet.of(2), requestId("r1")).replay()).isFalse();
  }

  @Test
  void aStaleCacheDoesNotHideARivalsRequest() {
    wallets.create("w1", Wallet.of(0));
    probe.once(
        MarkersCall.class,
        real -> {
          var none = real.proceed();
          rival.update("w1", deposit(10), requestId("r1"));
          return none;
        });

    assertThat(wallets.update("w1", deposit(10), requestId("r1")).replay()).isTrue();
    assertThat(balances("w1")).containsExactly(0L, 10L);
  }

  @Test
  void repeatsInOneBatchApplyOnce() {
    wallets.create("w1", Wallet.of(0));
    Gate gate = holdCommit("w1");
    var first = wallets.async().update("w1", deposit(10), requestId("r1"));
    var repeat = wallets.async().update("w1", deposit(10), requestId("r1"));
    var other = wallets.async().update("w1", deposit(20), requestId("r1").withFingerprint("20"));
    gate.open();

    assertReplays(repeat.join(), first.join());
    failure(other, RequestIdException.class);
    assertThat(balances("w1")).containsExactly(0L, 1L, 11L);
  }

  @Test
  void aRefusalStaysRefusedAndKeepsItsReason() {
    wallets.create("w1", Wallet.of(10));
    Function<Wallet, Decision<Wallet, Denial>> take30 =
        wallet ->
            wallet.balance() < 30
                ? Decision.refuse(new Shortfall(30 - wallet.balance()))
                : Decision.write(deposit(-30).apply(wallet));
    assertThat(wallets.decide("w1", Denial.class, take30, requestId("r1")))
        .isEqualTo(new Outcome.Refused<>(new Shortfall(20), false));
    headway.flush();
    wallets.update("w1", deposit(90));

    assertThat(rival.decide("w1", Denial.class, take30, requestId("r1")))
        .isEqualTo(new Outcome.Refused<>(new Shortfall(20), true));
    assertThatThrownBy(() -> rival.update("w1", deposit(-30), requestId("r1")))
        .isInstanceOf(RequestIdException.class)
        .hasMessageContaining("stays refused");
    assertThat(rival.lookup("w1", "r1")).contains(new Fate.Refused<>());
    assertThat(balances("w1")).containsExactly(10L, 100L);
  }

  @Test
  void noChangeNotFoundAndAMismatchAreAnswersToo() {
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), requestId("early")))
        .isInstanceOf(NotFoundException.class);
    assertThat(wallets.get("w1")).isEmpty();
    Version<Wallet> first = rival.create("w1", Wallet.of(0));
    WriteOptions ahead = requestId("ahead").withExpectedVersion(2);
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), ahead))
        .isInstanceOf(VersionMismatchException.class);
    wallets.decide("w1", Wallet.Refusal.class, wallet -> Decision.keep(), requestId("kept"));
    rival.update("w1", deposit(5));

    assertThatThrownBy(() -> rival.update("w1", deposit(1), requestId("early")))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> rival.update("w1", deposit(1), ahead))
        .isInstanceOf(VersionMismatchException.class);
    assertThat(rival.decide("w1", Wallet.Refusal.class, withdraw(5), requestId("kept")))
        .isInstanceOf(Outcome.Unchanged.class);
    assertThat(rival.lookup("w1", "kept")).contains(new Fate.Unchanged<>());
    assertThat(first.number()).isEqualTo(1);
    assertThat(balances("w1")).containsExactly(0L, 5L);
  }

  @Test
  void anotherFingerprintIsAnError() {
    wallets.create("w1", Wallet.of(0));
    Version<Wallet> first =
        wallets.update("w1", deposit(10), requestId("r1").withFingerprint("deposit 10"));

    assertThatThrownBy(
            () -> rival.update("w1", deposit(99), requestId("r1").withFingerprint("deposit 99")))
        .isInstanceOf(RequestIdException.class)
        .hasMessageContainingAll("WALLET#w1", "r1", "fingerprint");
    assertReplays(
        rival.update("w1", deposit(10), requestId("r1").withFingerprint("deposit 10")), first);
  }

  @Test
  void aLookupSaysWhatBecameOfAnIdAndAThrowingFunctionLeavesItFree() {
    wallets.create("w1", Wallet.of(0));
    assertThatThrownBy(
            () -> wallets.update("w1", wallet -> Wallet.of(1 / wallet.balance()), requestId("r1")))
        .isInstanceOf(FunctionFailedException.class);
    assertThat(rival.lookup("w1", "r1")).isEmpty();

    Version<Wallet> applied = wallets.update("w1", deposit(1), requestId("r1"));

    assertThat(rival.lookup("w1", "r1")).contains(new Fate.Applied<>(applied));
  }

  @Test
  void racingInstancesApplyEachIdOnce() {
    wallets.create("w1", Wallet.of(0));
    List<Records<Wallet>> instances = List.of(wallets, rival);

    inParallel(
        6,
        thread ->
            IntStream.range(0, 15)
                .forEach(
                    i -> instances.get(thread % 2).update("w1", deposit(1), requestId("r" + i))));

    assertThat(balances("w1")).isEqualTo(range(0, 15));
  }

  @Test
  void moreIdsThanOneRequestHoldsAreAllApplied() {
    wallets.create("w1", Wallet.of(0));
    Gate gate = holdCommit("w1");
    var writes =
        IntStream.range(0, 130)
            .mapToObj(i -> wallets.async().update("w1", deposit(1), requestId(i + "x".repeat(500))))
            .toList();
    gate.open();

    assertThat(numbers(writes.stream().map(CompletableFuture::join))).isEqualTo(range(3, 132));
  }

  @Test
  void aBadRequestIdIsRefused() {
    for (WriteOptions options :
        List.of(
            requestId(""),
            requestId("x".repeat(513)),
            WriteOptions.defaults().withFingerprint("alone"))) {
      assertThatThrownBy(() -> wallets.create("w1", Wallet.of(0), options))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("WALLET#w1", "request id");
    }
  }

  private static void assertReplays(Version<Wallet> repeat, Version<Wallet> first) {
    assertThat(repeat.replay()).isTrue();
    assertThat(List.of(repeat.number(), repeat.time(), repeat.state()))
        .isEqualTo(List.of(first.number(), first.time(), first.state()));
  }
}
