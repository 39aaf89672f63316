package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static dev.headway.contract.Wallet.withdraw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.records.Decision;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The verbs of {@link Records}. */
abstract class RecordsContract extends Fixture {
  RecordsContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void createsReadsAndUpdates() {
    assertThat(wallets.get("w1")).isEmpty();
    Version<Wallet> first = wallets.create("w1", Wallet.of(100));
    Version<Wallet> second = wallets.update("w1", deposit(10));

    assertThat(List.of(first.number(), second.number())).containsExactly(1L, 2L);
    assertThat(second.state()).isEqualTo(Wallet.of(110));
    assertThat(rival.get("w1")).contains(second);
    assertThat(rival.version("w1", 1)).contains(first);
    assertThat(rival.version("w1", 3)).isEmpty();
    assertThat(rival.version("w1", 0)).isEmpty();
  }

  @Test
  void createRefusesAnExistingRecordAndUpdateAMissingOne() {
    rival.create("w1", Wallet.of(1));

    assertThatThrownBy(() -> wallets.create("w1", Wallet.of(2)))
        .isInstanceOf(AlreadyExistsException.class)
        .hasMessageContaining("WALLET#w1");
    assertThatThrownBy(() -> wallets.update("w2", deposit(1)))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("WALLET#w2");
    assertThat(balances("w1")).containsExactly(1L);
    assertThat(storage.versions().head(new RecordKey("WALLET", "w2"), TIMEOUT))
        .isEqualTo(Head.NONE);
  }

  @Test
  void createOrUpdateDoesEither() {
    Function<Optional<Wallet>, Wallet> add = wallet -> wallet.map(deposit(5)).orElse(Wallet.of(5));
    wallets.createOrUpdate("w1", add);
    rival.createOrUpdate("w1", add);
    wallets.async().createOrUpdate("w1", add, WriteOptions.defaults()).join();

    assertThat(balances("w1")).containsExactly(5L, 10L, 15L);
  }

  @Test
  void anExpectedVersionFailsWithTheCurrentOne() {
    wallets.create("w1", Wallet.of(100));
    Version<Wallet> second = rival.update("w1", deposit(5));

    VersionMismatchException mismatch =
        catchThrowableOfType(
            VersionMismatchException.class,
            () -> wallets.update("w1", deposit(10), WriteOptions.expectVersion(1)));

    assertThat(mismatch.current()).isEqualTo(second);
    assertThat(balances("w1")).containsExactly(100L, 105L);
  }

  @Test
  void aRefusalOrNoChangeWritesNoVersion() {
    Version<Wallet> first = wallets.create("w1", Wallet.of(10));

    assertThat(wallets.decide("w1", Wallet.Refusal.class, withdraw(11)))
        .isEqualTo(new Outcome.Refused<>(Wallet.Refusal.INSUFFICIENT_FUNDS, false));
    assertThat(wallets.decide("w1", String.class, wallet -> Decision.keep()))
        .isEqualTo(new Outcome.Unchanged<>(first));
    assertThat(wallets.decide("w1", Wallet.Refusal.class, withdraw(10)))
        .isInstanceOf(Outcome.Written.class);
    assertThat(balances("w1")).containsExactly(10L, 0L);
  }

  @Test
  void noAnswerRestsOnAStaleCache() {
    for (String id : List.of("refusal", "mismatch", "exception", "read")) {
      wallets.create(id, Wallet.of(0));
      rival.update(id, deposit(50));
    }
    assertThatThrownBy(() -> wallets.update("late", deposit(1)))
        .isInstanceOf(NotFoundException.class);
    rival.create("late", Wallet.of(0));

    assertThat(wallets.decide("refusal", Wallet.Refusal.class, withdraw(50)))
        .isInstanceOf(Outcome.Written.class);
    assertThat(wallets.update("mismatch", deposit(1), WriteOptions.expectVersion(2)).number())
        .isEqualTo(3);
    assertThat(wallets.update("exception", wallet -> Wallet.of(100 / wallet.balance())).state())
        .isEqualTo(Wallet.of(2));
    assertThat(wallets.update("late", deposit(1)).number()).isEqualTo(2);
    assertThat(wallets.get("read").orElseThrow().number()).isEqualTo(2);
  }

  @Test
  void aCreateAndAWarmUpdateAreOneCommitEachAfterOneReadForTheType() {
    wallets.create("w1", Wallet.of(0));
    wallets.update("w1", deposit(1));
    wallets.create("w2", Wallet.of(0));

    assertThat(probe.takeCalls())
        .filteredOn(call -> !call.equals(WriteCall.class))
        .containsExactly(HeadsCall.class, CommitCall.class, CommitCall.class, CommitCall.class);
  }

  @Test
  void aFunctionThatThrowsOrReturnsNullChangesNothing() {
    wallets.create("w1", Wallet.of(1));
    IllegalStateException broken = new IllegalStateException("broken");
    Map<Wallet, Wallet> nothing = new HashMap<>();

    assertThatThrownBy(
            () ->
                wallets.update(
                    "w1",
                    wallet -> {
                      throw broken;
                    }))
        .isInstanceOf(FunctionFailedException.class)
        .hasMessageContaining("WALLET#w1")
        .hasCause(broken);
    assertThatThrownBy(() -> wallets.update("w1", nothing::get))
        .isInstanceOf(FunctionFailedException.class)
        .hasMessageContaining("returned null");
    assertThat(balances("w1")).containsExactly(1L);
  }

  @Test
  void idsStayTextAndNeverMeet() {
    List<String> ids =
        List.of(
            "w1",
            "W1",
            "w1#v0",
            "WALLET#w1",
            "#",
            " w1",
            "w1\u0000",
            ":a = #b",
            "財布👛",
            "x".repeat(1024));
    for (int i = 0; i < ids.size(); i++) {
      wallets.create(ids.get(i), Wallet.of(i));
    }
    headway.records("wallet", Wallet.class).create("w1", Wallet.of(-1));

    for (int i = 0; i < ids.size(); i++) {
      assertThat(balances(ids.get(i))).containsExactly((long) i);
    }
  }

  @Test
  void aBadIdOrTypeIsRefusedBeforeAnyRequest() {
    for (String id : List.of("", "é".repeat(513), "half \uD83D")) {
      assertThatThrownBy(() -> wallets.create(id, Wallet.of(0)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("WALLET", "id");
      assertThatThrownBy(() -> wallets.get(id)).isInstanceOf(InvalidInputException.class);
      failure(wallets.async().update(id, deposit(1)), InvalidInputException.class);
    }
    assertThatThrownBy(() -> headway.records("WALLET#w1", Wallet.class))
        .isInstanceOf(InvalidInputException.class);
    assertThat(probe.takeCalls()).isEmpty();
  }

  @Test
  void manyThreadsInSeveralInstancesLoseAndDoubleNothing() {
    wallets.create("w1", Wallet.of(0));
    List<Records<Wallet>> instances =
        List.of(wallets, rival, another().records("WALLET", Wallet.class));
    Set<Long> acknowledged = ConcurrentHashMap.newKeySet();

    inParallel(
        12,
        thread -> {
          for (int i = 0; i < 10; i++) {
            Version<Wallet> version = instances.get(thread % 3).update("w1", deposit(1));
            assertThat(version.state().balance()).isEqualTo(version.number() - 1);
            acknowledged.add(version.number());
          }
        });

    assertThat(acknowledged).containsExactlyInAnyOrderElementsOf(range(2, 121));
    assertThat(balances("w1")).isEqualTo(range(0, 120));
  }
}
