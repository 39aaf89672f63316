package dev.headway.engine.records;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.AllMarkersCall;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.PurgeCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.engine.Rig;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.RequestIdException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Entry;
import dev.headway.port.Marker;
import dev.headway.records.Decision;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An erase beside other writes. */
class EraseTest extends Rig {
  private static final Wallet SECRET = new Wallet("secret", 0);

  @Test
  void anEraseDeletesAtOnceAndAgainAfterTheGrace() {
    rivalWrites(2);
    List<Entry> late = deleteItems(2);
    settle();
    scheduler.schedule(() -> store.write(late, ANY), 400 * MS);

    wallets.erase("w1");

    assertThat(requests(VersionsCall.class, DeleteCall.class, ClaimCall.class))
        .containsExactly("versions@0", "versions@40", "delete@50", "versions@540", "delete@550");
    assertThat(items()).containsExactly(3L);
  }

  @Test
  void theErasingCommitHoldsNoStateAndNoReasonOfEarlierWrites() {
    always(WriteCall.class, throwing(down));
    wallets.create("w1", SECRET);
    wallets.decide(
        "w1", String.class, wallet -> Decision.refuse("secret"), WriteOptions.requestId("riding"));
    settle();
    List<CompletableFuture<Outcome<Wallet, String>>> refusal = new ArrayList<>();
    before(
        VersionsCall.class,
        () -> {
          var unused = wallets.async().update("w1", deposit(1));
          refusal.add(
              wallets
                  .async()
                  .decide(
                      "w1",
                      String.class,
                      wallet -> Decision.refuse("secret"),
                      WriteOptions.requestId("beside")));
        });

    wallets.erase("w1");

    assertThat(join(refusal.get(0))).isEqualTo(new Outcome.Refused<>("secret", false));
    assertThat(commitSizes()).containsExactly(3);
    assertThat(head().carriedMarkers()).map(Marker::requestId).containsExactly("riding", "beside");
    assertThat(head().toString()).doesNotContain("secret");
  }

  @Test
  void theReasonsOfAllEarlierMarkersGoAndThoseOfLaterOnesStay() {
    rival.create("w1", SECRET, WriteOptions.requestId("applied"));
    IntStream.range(0, 1001)
        .forEach(
            i ->
                rival.decide(
                    "w1",
                    String.class,
                    wallet -> Decision.refuse("secret"),
                    WriteOptions.requestId("r" + i)));
    before(
        AllMarkersCall.class,
        () -> {
          other
              .transactions()
              .run(
                  List.of(rival.ref("w1")),
                  String.class,
                  transaction -> transaction.refuse("later"),
                  WriteOptions.requestId("s"));
        });
    once(WriteCall.class, call -> call.proceed());
    once(WriteCall.class, call -> call.args().entries());

    wallets.erase("w1");

    assertThat(store.allMarkers(KEY, null, 2000, ANY).toString())
        .doesNotContain("secret")
        .contains("later");
    assertThat(calls(WriteCall.class))
        .flatMap(call -> call.args().entries())
        .map(Entry::name)
        .doesNotContain("applied");
  }

  @Test
  void aRepeatedRefusalIsGivenWhileItsVersionIsKept() {
    Records<Wallet> recent = keepingLast(headway, 1);
    recent.create("w1", SECRET);
    recent.update("w1", deposit(1));
    Supplier<Outcome<Wallet, String>> ask =
        () ->
            recent.decide(
                "w1", String.class, wallet -> Decision.refuse("no"), WriteOptions.requestId("r1"));
    assertThat(List.of(ask.get(), ask.get()))
        .containsExactly(new Outcome.Refused<>("no", false), new Outcome.Refused<>("no", true));

    recent.update("w1", deposit(1));
    assertThatThrownBy(ask::get).isInstanceOf(RequestIdException.class);
  }

  @Test
  void whatOtherCodeLeftOnAnErasedHeadIsRemovedUnlessTheRecordLivesAgain() {
    wallets.create("w1", SECRET);
    Runnable leftBehind = () -> tamper(KEY, state -> state.with("extra", new Value.Text("secret")));
    before(HeadsCall.class, leftBehind);
    wallets.erase("w1");
    assertThat(head().state()).isEqualTo(Attributes.EMPTY);

    wallets.create("w1", SECRET);
    before(HeadsCall.class, leftBehind);
    before(ClaimCall.class, () -> rival.create("w1", Wallet.of(7)));
    wallets.erase("w1");
    assertThat(rival.get("w1").map(Version::state)).contains(Wallet.of(7));
  }

  @Test
  void aWriterWithAnOldHeadLeavesNoErasedVersionBehind() {
    Headway crashed = headway;
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
    wallets.create("w1", new Wallet("secret".repeat(1000), 0));
    settle();
    heal();
    reopen(builder -> builder);
    wallets.decide("w1", String.class, wallet -> Decision.keep());
    rival.erase("w1");
    settle();

    wallets.createOrUpdate("w1", wallet -> Wallet.of(0));
    headway.flush();

    assertThat(items()).containsExactly(2L, 3L);
    crashed.close();
    assertThat(items()).containsExactly(2L, 3L);
  }

  @Test
  void aRevertDoesNotBringBackWhatIsErasedBeforeItsCommit() {
    rival.create("w1", SECRET);
    assertThat(wallets.revert("w1", 1).number()).isEqualTo(2);
    before(
        CommitCall.class,
        () -> {
          rival.erase("w1");
          rivalWrites(1);
        });

    assertThatThrownBy(() -> wallets.revert("w1", 1))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("version 1");
  }

  @Test
  void aConversationIsPurgedUntilNothingIsLeft() {
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "");
    inbox.post("c1", "secret");
    once(PurgeCall.class, call -> false);
    once(PurgeCall.class, call -> false);

    inbox.erase("c1");

    assertThat(requests(PurgeCall.class))
        .containsExactly("purge@60", "purge@70", "purge@80", "purge@560");
    assertThatThrownBy(() -> headway.conversations(String.class).of("bob").erase("c1"))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> inbox.erase("c2")).isInstanceOf(NotFoundException.class);
  }
}
