package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.errors.RequestIdException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.records.Fate;
import dev.headway.records.Outcome;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.transactions.TransactionResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/**
 * A request id answers only the kind of call that first used it, and says what can still happen to
 * it.
 */
abstract class RequestKindContract extends ChatFixture {
  RequestKindContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void anIdThatOneVerbHasUsedIsRefusedByEveryOther() {
    Map<String, BiConsumer<String, WriteOptions>> verbs = new LinkedHashMap<>();
    verbs.put("create", (id, options) -> wallets.create(id, Wallet.of(7), options));
    verbs.put("update", (id, options) -> wallets.update(id, Wallet.deposit(1), options));
    verbs.put("revert to 1", (id, options) -> wallets.revert(id, 1, options));
    verbs.put("revert to 2", (id, options) -> wallets.revert(id, 2, options));
    verbs.put("delete", (id, options) -> wallets.delete(id, options));
    verbs.put("restore", (id, options) -> wallets.restore(id, options));
    verbs.put("erase", (id, options) -> wallets.erase(id, options));
    WriteOptions options = WriteOptions.requestId("r1");

    verbs.forEach(
        (id, first) -> {
          if (!id.equals("create")) {
            wallets.create(id, Wallet.of(0));
            wallets.update(id, Wallet.deposit(1));
          }
          first.accept(id, options);
          List<Version<Wallet>> before = rival.history(id).stream().toList();

          verbs.forEach(
              (name, second) -> {
                if (name.equals(id)) {
                  second.accept(id, options);
                } else {
                  assertThatThrownBy(() -> second.accept(id, options), "%s after %s", name, id)
                      .isInstanceOf(RequestIdException.class)
                      .hasMessageContaining("r1");
                }
              });
          assertThat(rival.history(id).stream()).containsExactlyElementsOf(before);
        });
  }

  @Test
  void theVerbsThatRunAFunctionAreOneKind() {
    WriteOptions options = WriteOptions.requestId("r1");
    wallets.createOrUpdate("w1", none -> Wallet.of(5), options);

    assertThat(rival.update("w1", Wallet.deposit(5), options).replay()).isTrue();
    assertThat(rival.decide("w1", Wallet.Refusal.class, Wallet.withdraw(1), options))
        .isInstanceOf(Outcome.Written.class);
    assertThat(balances("w1")).containsExactly(5L);
  }

  @Test
  void aMarkerThatNamesNoVerbAnswersOnlyACallThatFitsItsVersion() {
    wallets.create("w1", Wallet.of(0));
    headway.flush();
    RecordKey key = new RecordKey("WALLET", "w1");
    String commit = storage.versions().head(key, TIMEOUT).token().commitId();
    assertThat(
            storage
                .versions()
                .write(
                    List.of(
                        new Marker(
                            key, "r1", "", Marker.Answer.APPLIED, 1, commit, Attributes.EMPTY)),
                    TIMEOUT))
        .isEmpty();
    WriteOptions options = WriteOptions.requestId("r1");

    assertThat(wallets.create("w1", Wallet.of(0), options).replay()).isTrue();
    assertThatThrownBy(() -> wallets.erase("w1", options)).isInstanceOf(RequestIdException.class);
    assertThatThrownBy(() -> wallets.delete("w1", options)).isInstanceOf(RequestIdException.class);
  }

  @Test
  @NeedsTransactions
  void aTransferTheOtherWayRoundIsAnotherRequest() {
    wallets.create("a", Wallet.of(100));
    wallets.create("b", Wallet.of(100));
    transfer("a", "b");

    assertThatThrownBy(() -> transfer("b", "a")).isInstanceOf(RequestIdException.class);
    assertThatThrownBy(
            () ->
                wallets.update(
                    "a",
                    Wallet.deposit(30),
                    WriteOptions.requestId("order 77").withFingerprint("30")))
        .isInstanceOf(RequestIdException.class);
    assertThat(transfer("a", "b").replay()).isTrue();
    assertThat(balances("a")).containsExactly(100L, 70L);
  }

  @Test
  @NeedsTransactions
  void aPostAndTheEditsOfDifferentMessagesAreDifferentRequests() {
    inbox.start("c1", "");
    inbox.post("c1", say("one"), WriteOptions.requestId("posted"));
    inbox.post("c1", say("two"));
    inbox.edit("c1", 1, message -> say("first"), WriteOptions.requestId("edited"));

    for (Runnable other :
        List.<Runnable>of(
            () -> inbox.edit("c1", 1, message -> say("lost"), WriteOptions.requestId("posted")),
            () -> inbox.edit("c1", 2, message -> say("lost"), WriteOptions.requestId("edited")),
            () -> inbox.post("c1", say("lost"), WriteOptions.requestId("edited")))) {
      assertThatThrownBy(other::run).isInstanceOf(RequestIdException.class);
    }
    assertThat(texts("c1")).containsExactly("first", "two");
  }

  @Test
  void aRefusalThatIsStillInFlightIsAnUnknownOutcome() {
    wallets.create("w1", Wallet.of(0));
    Gate gate = new Gate();
    probe.once(CommitCall.class, gate::hold);

    String ticket =
        unknown(
            () ->
                wallets.decide(
                    "w1", Wallet.Refusal.class, Wallet.withdraw(5), briefly().withRequestId("r1")));
    gate.open();

    eventually(() -> assertThat(rival.lookup("w1", "r1")).isPresent());
    assertThat(rival.settle(ticket)).isEqualTo(new Fate.Refused<>());
  }

  private TransactionResult<String> transfer(String payer, String payee) {
    Ref<Wallet> from = wallets.ref(payer);
    Ref<Wallet> to = wallets.ref(payee);
    return headway
        .transactions()
        .run(
            List.of(from, to),
            String.class,
            transaction -> {
              transaction.set(from, Wallet.deposit(-30).apply(transaction.get(from)));
              transaction.set(to, Wallet.deposit(30).apply(transaction.get(to)));
            },
            WriteOptions.requestId("order 77").withFingerprint("30"));
  }
}
