package dev.headway.engine.commit;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.engine.WalletRig;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.CommitResult;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Codec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What goes wrong with one call ends that call, and no other of its record. */
class IsolationTest extends WalletRig {
  private static final int QUEUED = 50;

  @Test
  void aCheckedExceptionFromACodecFailsItsCall() {
    Codec<Wallet> broken =
        Codecs.ofMaps(wallet -> Map.of(), map -> sneak(new IOException("disk full")));

    assertThatThrownBy(() -> headway.records("WALLET", broken).update("w1", deposit(1)))
        .isInstanceOf(HeadwayException.class)
        .hasMessageContainingAll("WALLET#w1", "disk full");
    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(2);
  }

  @Test
  void aCheckedExceptionFromAPortLeavesTheOutcomeUnknownAndTheRecordUsable() {
    once(CommitCall.class, call -> sneak(new IOException("reset")));

    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(2);
  }

  @Test
  void aConflictWhoseCauseCannotBeReadIsUnknownSinceAProxyMayHaveRepeatedTheCommit() {
    once(
        CommitCall.class,
        call -> {
          call.proceed();
          return new CommitResult.Conflict(Map.of(), false);
        });
    once(HeadsCall.class, throwing(new StoreRejectedException("access denied", null)));

    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("access denied");
  }

  @Test
  void aNullIndexKeyFailsOneOfTheQueuedCalls() {
    Index<Wallet> byOwner =
        Index.of(
            "GSI2",
            (id, wallet, time) ->
                IndexKeys.of(Key.of(wallet.balance() == -1 ? null : "ann"), Key.of(id)));
    Records<Wallet> indexed =
        headway.records("INDEXED", Wallet.class, RecordOptions.index(byOwner));
    indexed.create("w1", Wallet.of(0));

    assertThat(
            failedAmong(
                i -> indexed.async().update("w1", i == 5 ? wallet -> Wallet.of(-1) : deposit(1))))
        .containsExactly(5);
    assertThat(indexed.get("w1").orElseThrow().state().balance()).isEqualTo(QUEUED - 1);
  }

  @Test
  void aRequestIdThatMeetsAForeignItemFailsOneOfTheQueuedCalls() {
    always(
        MarkersCall.class,
        call -> {
          if (call.args().requestIds().contains("r5")) {
            throw new LayoutMismatchException("other code wrote the item", null);
          }
          return call.proceed();
        });

    assertThat(
            failedAmong(
                i -> wallets.async().update("w1", deposit(1), WriteOptions.requestId("r" + i))))
        .containsExactly(5);
    assertThat(head().latest()).isEqualTo(QUEUED);
  }

  @Test
  void anEditWhoseReadKeepsFailingHoldsUpNoPost() {
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "Trip");
    inbox.post("c1", "first");
    settle();
    inbox.rename("c1", "The head no longer carries it");
    always(MessagesCall.class, throwing(down));
    var edit = meanwhile(() -> inbox.edit("c1", 1, text -> "edited"));
    sleep(1);

    assertThat(inbox.post("c1", "second", within(100)).number()).isEqualTo(2);
    assertThat(edit).isNotDone();

    heal();
    join(edit);
    assertThat(inbox.messages("c1").stream().map(posted -> posted.message().orElseThrow()))
        .containsExactlyInAnyOrder("edited", "second");
  }

  private List<Integer> failedAmong(IntFunction<CompletableFuture<?>> start) {
    List<Boolean> failed =
        burst(QUEUED, i -> start.apply(i).handle((result, error) -> error != null));
    return IntStream.range(0, QUEUED).filter(failed::get).boxed().toList();
  }

  /** Throws as Kotlin and Lombok can. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T, E extends Throwable> T sneak(Throwable checked) throws E {
    throw (E) checked;
  }
}
