package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.RecordKey;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Request;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tickets and cursors that are well formed, but were not made by the library. */
class ForgedInputTest {
  private final TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE);
  private final Headway headway = table.open();
  private final Conversations<String> conversations = headway.conversations(String.class);
  private final Inbox<String> inbox = conversations.of("ann");

  @BeforeEach
  void fill() {
    inbox.start("own", "");
    inbox.start("second", "");
    conversations.of("bob").start("zbobs", "");
    headway.flush();
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void aTicketThatNamesAnythingButTheOwnersConversationIsRefusedBeforeAnyWrite() {
    RecordKey own = RecordKey.conversation("own");
    RecordKey bobs = RecordKey.conversation("zbobs");
    table.meter.reset();
    Set<String> messages = new HashSet<>();

    for (List<RecordKey> keys :
        List.of(
            List.of(bobs),
            List.of(RecordKey.conversation("nobody's")),
            List.of(new RecordKey("WALLET", "w1")),
            List.of(own, bobs),
            List.of(own, new RecordKey("WALLET", "w1")),
            List.of(own, bobs.artifact("plan")),
            List.of(own, own.artifact("a"), own.artifact("b")),
            List.of(new RecordKey(RecordKey.Kind.CONVERSATION, "OTHER", "own", "")))) {
      for (String ticket :
          List.of(ticket(keys, 1, null), ticket(keys, 99, null), ticket(keys, 99, "r1"))) {
        messages.add(
            assertThatThrownBy(() -> inbox.settle(ticket))
                .isInstanceOf(NotFoundException.class)
                .actual()
                .getMessage());
      }
    }

    assertThat(messages).hasSize(1);
    assertThat(table.meter.writeUnits()).isZero();
  }

  @Test
  void theTicketOfAStartIsItsOwnersAlone() {
    table.network = Faults.loseRequest().onlyIf(Request::isCommit);
    String ticket;
    try (Headway hurried =
        Headway.builder(table.storage(table.client)).timeout(Duration.ofSeconds(1)).build()) {
      ticket =
          ((OutcomeUnknownException)
                  catchThrowable(
                      () -> hurried.conversations(String.class).of("ann").start("new", "")))
              .ticket();
    }
    table.network = Link.clear();

    assertThatThrownBy(() -> conversations.of("bob").settle(ticket))
        .isInstanceOf(NotFoundException.class);
    assertThat(inbox.settle(ticket)).isEqualTo(new Fate.NotApplied<>());
  }

  @Test
  void settlingAnArtifactOfAnErasedConversationBringsNoItemBack() {
    RecordKey own = RecordKey.conversation("own");
    inbox.erase("own");

    assertThat(inbox.settle(ticket(List.of(own, own.artifact("plan")), 99, "r1")))
        .isEqualTo(new Fate.NotApplied<>());
    assertThat(table.sortKeys("CONVERSATION#own")).containsExactly("METADATA");
  }

  @Test
  void aCursorWithOtherContentIsInvalid() {
    Attributes key =
        Attributes.builder(2).put("PK", "CONVERSATION#zbobs").put("SK", "METADATA").build();
    Attributes inBobsList =
        key.with("GSI1PK", new Value.Text("USER#bob")).with("GSI1SK", new Value.Text("~"));
    Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
    Map<String, Consumer<String>> lists =
        Map.of(
            "the inbox of ann",
            cursor -> inbox.recent().page(1, cursor),
            "CONVERSATION#own messages (oldest first)",
            cursor -> inbox.messages("own").page(1, cursor),
            "CONVERSATION#own artifacts",
            cursor -> inbox.artifacts("own", String.class).list().page(1, cursor),
            "WALLET#w1 history (oldest first)",
            cursor -> wallets.history("w1").page(1, cursor),
            "audit of record type WALLET",
            cursor -> wallets.audit(ScanOptions.defaults().withCursor(cursor)),
            "DEVICE#d1 reports (" + Timestamps.MIN + " to " + Timestamps.MAX + ", oldest first)",
            cursor -> headway.timeline("DEVICE", String.class).reports("d1").page(1, cursor));
    List<Value> values =
        List.of(
            Value.Num.of(-1),
            new Value.Text(""),
            new Value.Text("x".repeat(3000)),
            Attributes.EMPTY,
            key,
            inBobsList);

    lists.forEach(
        (scope, read) -> {
          for (String name : List.of("0", "after", "l", "PK")) {
            for (Value value : values) {
              assertThatThrownBy(
                      () -> read.accept(OpaqueText.seal(scope, Attributes.EMPTY.with(name, value))),
                      "%s with %s",
                      scope,
                      name)
                  .isInstanceOf(InvalidCursorException.class)
                  .hasMessage(
                      scope
                          + ": the cursor is damaged or belongs to another list; start from the first page")
                  .cause()
                  .hasMessageNotContaining("its check does not match");
            }
          }
        });
  }

  /** Returns a ticket whose deciding version is that of the last key. */
  private static String ticket(List<RecordKey> keys, long number, String requestId) {
    Attributes.Builder content =
        Attributes.builder(5)
            .put("c", "forged")
            .put("k", fields(keys.get(keys.size() - 1)).put("n", number).put("m", 1).build())
            .put(
                "r",
                new Value.ListOf(
                    keys.stream()
                        .map(key -> fields(key).put("n", 0).put("a", "APPLIED").build())
                        .toList()));
    return OpaqueText.seal(
        "ticket", (requestId == null ? content : content.put("q", requestId).put("f", "")).build());
  }

  private static Attributes.Builder fields(RecordKey key) {
    return Attributes.builder(4)
        .put("i", key.id())
        .put("k", key.kind().name())
        .put("p", key.name())
        .put("t", key.type());
  }
}
