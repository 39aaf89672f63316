package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.Finding.Problem;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.ListCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.contract.PortCall.ResetActivityCall;
import dev.headway.contract.PortCall.TouchCall;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Messages;
import dev.headway.conversations.Posted;
import dev.headway.engine.Rig;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.RequestIdException;
import dev.headway.port.Commit;
import dev.headway.port.ListedConversation;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Conversations at their limits, and beside other code. */
class ConversationTest extends Rig {
  private static final RecordKey CHAT = RecordKey.conversation("c1");

  private Conversations<String> conversations;
  private Inbox<String> inbox;

  @BeforeEach
  void start() {
    conversations = headway.conversations(String.class);
    inbox = conversations.of("ann");
    inbox.start("c1", "Trip");
    assertThat(requests()).containsExactly("artifacts@0", "heads@10", "commit@20");
    settle();
  }

  @Test
  void aChangeToWhatIsAlreadySoWritesNothing() {
    inbox.rename("c1", "Trip");
    inbox.unarchive("c1");

    assertThat(requests()).containsExactly("heads@0", "heads@10");
  }

  @Test
  void aPostIsItsOwnReceiptAndAnyOtherStepLeavesOne() {
    inbox.post("c1", "hello");
    inbox.edit("c1", 1, text -> "edited");
    inbox.rename("c1", "renamed");
    headway.flush();

    assertThat(store.versions(CHAT, 1, 9, 9, ANY).items())
        .allMatch(receipt -> receipt.state().size() == 0)
        .map(StoredVersion::number)
        .containsExactly(1L, 3L, 4L);
  }

  @Test
  void aPostThatIsDeliveredTwiceIsNotTakenForLostBecauseASliceIsEmpty() {
    once(
        CommitCall.class,
        call -> {
          call.proceed();
          other.conversations(String.class).of("ann").post("c1", "second");
          return call.proceed();
        });
    once(MessagesCall.class, call -> new Slice<>(List.of(), 1L));

    assertThat(inbox.post("c1", "first").number()).isEqualTo(1);
    assertThat(inbox.messages("c1").stream()).hasSize(2);
  }

  @Test
  void aMessageIsPostedAndEditedInOneCommitWithItsLatestActivity() {
    List<CompletableFuture<?>> steps = new ArrayList<>();
    for (int second : new int[] {5, 9, 7}) {
      steps.add(
          inbox.postAsync(
              "c1",
              "at " + second,
              WriteOptions.defaults(),
              attributes -> {
                now = NOON.plusSeconds(second);
                return attributes;
              }));
    }

    assertThat(inbox.edit("c1", 2, text -> text + "!").revision()).isEqualTo(2);

    steps.forEach(this::join);
    assertThat(commitSizes()).containsExactly(4);
    assertThat(inbox.get("c1").orElseThrow())
        .extracting(Conversation::lastActivity, Conversation::preview)
        .containsExactly(NOON.plusSeconds(9), "at 9!");
  }

  @Test
  void aPreviewFromAClockFarAheadDoesNotStay() {
    now = NOON.plusSeconds(300);
    inbox.post("c1", "ahead");
    now = NOON;
    inbox.post("c1", "within the skew");
    assertThat(preview()).isEqualTo("ahead");

    now = NOON.minusMillis(1);
    inbox.post("c1", "beyond it");
    assertThat(preview()).isEqualTo("beyond it");
  }

  @Test
  void aPreviewDropsHalfACharacterAndIsEmptyWithoutText() {
    headway
        .conversations(
            String.class,
            ConversationOptions.<String>defaults().withPreview(text -> text.substring(0, 2)))
        .of("ann")
        .post("c1", "a👛");
    assertThat(preview()).isEqualTo("a");

    headway.conversations(Integer.class).of("ann").post("c1", 7);
    assertThat(preview()).isEmpty();
  }

  @Test
  void aMessageThatIsBrieflyInvisibleIsAwaitedAndOneThatIsGoneIsDamage() {
    inbox.post("c1", "a".repeat(5000));
    once(MessagesCall.class, call -> new Slice<>(List.of(), null));
    assertThat(inbox.edit("c1", 1, text -> text + "b").message()).contains("a".repeat(5000) + "b");

    always(MessagesCall.class, call -> new Slice<>(List.of(), null));
    for (Runnable call :
        List.<Runnable>of(() -> inbox.eraseMessage("c1", 1), () -> inbox.message("c1", 1))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContaining("CONVERSATION#c1: message 1");
    }
  }

  @Test
  void messagesAreListedInEitherOrderAndEachListHasItsOwnCursor() {
    Stream.of("a", "b").forEach(text -> inbox.post("c1", text));
    Messages<String> messages = inbox.messages("c1");
    String cursor = messages.page(1).cursor().orElseThrow();

    assertThat(messages.newestFirst().oldestFirst().page(1, cursor).items())
        .singleElement()
        .isEqualTo(new Posted<>(2, NOON, 1, Optional.of("b"), true, false));
    assertThat(messages.after(Long.MAX_VALUE).stream()).isEmpty();
    assertThatThrownBy(() -> messages.newestFirst().page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
  }

  @Test
  void artifactsComeInPagesUnderTheirNamesAndAMismatchIsNoActivity() {
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    Stream.of("a", "b")
        .forEach(name -> assertThat(documents.update(name, absent -> "text").id()).isEqualTo(name));
    String cursor = documents.list().page(1).cursor().orElseThrow();
    now = NOON.plusSeconds(1);

    assertThat(documents.list().page(1, cursor).items()).map(Version::id).containsExactly("b");
    assertThatThrownBy(() -> inbox.artifacts("c2", String.class).list().page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(
            () ->
                documents.update(
                    "a", text -> "", WriteOptions.requestId("r1").withExpectedVersion(5)))
        .isInstanceOf(VersionMismatchException.class);
    assertThat(calls(CommitCall.class).get(2).args().commits())
        .flatMap(Commit::entries)
        .hasOnlyElementsOfType(Marker.class);

    assertThatThrownBy(() -> inbox.post("c1", "", WriteOptions.requestId("r1")))
        .isInstanceOf(RequestIdException.class);
    assertThat(inbox.get("c1").orElseThrow().lastActivity()).isEqualTo(NOON);
  }

  @Test
  void whatAMessageOrTheAttributesCannotHoldIsRefused() {
    Function<Integer, AttributeChange> sized =
        bytes -> attributes -> Attributes.builder(1).put("a", "x".repeat(bytes - 5)).build();
    Function<Integer, AttributeChange> nested =
        depth ->
            attributes ->
                Stream.iterate(Attributes.EMPTY, inner -> Attributes.EMPTY.with("a", inner))
                    .skip(depth - 1)
                    .findFirst()
                    .orElseThrow();
    inbox.change("c1", sized.apply(8192));
    inbox.change("c1", nested.apply(31));

    for (Runnable call :
        List.<Runnable>of(
            () -> inbox.change("c1", sized.apply(8193)),
            () -> inbox.change("c1", nested.apply(32)),
            () -> inbox.post("c1", "", WriteOptions.expectVersion(1)),
            () -> inbox.post("c1", "", WriteOptions.defaults().withAuthor("ann")),
            () -> inbox.artifacts("c1", String.class).get("x".repeat(129)))) {
      assertThatThrownBy(call::run).isInstanceOf(InvalidInputException.class);
    }
    assertThatThrownBy(() -> inbox.eraseMessage("c1", 0)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aTouchAtTheLimitOfTheSkewOrBeforeAllTimeIsTaken() {
    inbox.touch("c1", Instant.MIN);
    inbox.touch("c1", NOON.plusSeconds(300));
    assertThat(inbox.get("c1").orElseThrow().lastActivity()).isEqualTo(NOON.plusSeconds(300));
    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings()).isEmpty();

    always(TouchCall.class, throwing(down));
    assertThatThrownBy(() -> inbox.touch("c1")).isInstanceOf(OutcomeUnknownException.class);
  }

  @Test
  void aListLeavesOutAHitThatIsNoLongerItsOwn() {
    Conversations<String> admin =
        headway.conversations(
            String.class, ConversationOptions.<String>defaults().withAdminList(1));
    admin.of("bob").start("his", "");
    inbox.start("old", "");
    inbox.archive("old");
    inbox.start("gone", "");
    inbox.delete("gone");
    List<ListedConversation> hits =
        Stream.of("c1", "his", "old", "gone")
            .map(RecordKey::conversation)
            .map(
                key ->
                    new ListedConversation(
                        key, key.id(), Attributes.EMPTY, new Summary(store.head(key, ANY).state())))
            .toList();
    always(ListCall.class, call -> new Slice<>(hits, null));

    assertThat(inbox.recent().stream()).map(Conversation::id).containsExactly("c1");
    assertThat(admin.all().stream()).map(Conversation::id).containsExactly("c1", "his", "old");
  }

  @Test
  void anIndexKeyOutOfStepIsSetToTheActivityOnlyByARepair() {
    tamper(CHAT, state -> state.with(Summary.OUT_OF_STEP, new Value.Bool(true)));
    now = NOON.plusSeconds(60);
    Function<Boolean, Finding> finding =
        mended ->
            new Finding(
                "c1",
                Problem.STALE_INDEX_KEYS,
                "its index key does not match its last activity",
                mended);

    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings())
        .containsExactly(finding.apply(false));
    once(ResetActivityCall.class, call -> false);
    assertThat(conversations.repairIndexes(ScanOptions.defaults()).findings())
        .containsExactly(finding.apply(false));
    assertThat(conversations.repairIndexes(ScanOptions.defaults()).findings())
        .containsExactly(finding.apply(true));
    assertThat(calls(ResetActivityCall.class))
        .map(call -> call.args().time())
        .containsExactly(NOON, NOON);

    tamper(CHAT, state -> state.with(Summary.OWNER, null));
    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings()).isEmpty();
  }

  @Test
  void aCheckPlacesNoConversationAndItsCursorFitsNoRepair() {
    inbox.start("c2", "");
    Conversations<String> admin =
        headway.conversations(
            String.class, ConversationOptions.<String>defaults().withAdminList(2));

    ScanReport report = admin.verifyIndexes(ScanOptions.defaults().withMaxItems(1));

    assertThat(report).extracting(ScanReport::found, ScanReport::mended).containsExactly(1L, 0L);
    assertThat(admin.all().stream()).isEmpty();
    assertThatThrownBy(
            () ->
                admin.repairIndexes(
                    ScanOptions.defaults().withCursor(report.cursor().orElseThrow())))
        .hasMessageStartingWith("repair of conversation");
  }

  @Test
  void aPutReturnsItsVersion() {
    Artifacts<String> documents = inbox.artifacts("c1", String.class);

    assertThat(documents.put("a", "text")).isEqualTo(documents.get("a").orElseThrow());
  }

  sealed interface Part {}

  record Text(String value) implements Part {}

  record Reasoning(String text) implements Part {}

  record Block(String type, String text) {}

  @Test
  void aMessageOfPartsHasItsTextsAsThePreview() {
    record Sealed(String role, List<Part> parts) {}
    record Typed(List<Block> content) {}
    record Plain(List<String> parts) {}

    headway
        .conversations(Sealed.class)
        .of("ann")
        .post(
            "c1",
            new Sealed(
                "bot",
                List.of(
                    new Reasoning("hmm"),
                    new Text("Lisbon,"),
                    new Text(" "),
                    new Text("then Porto"))));
    assertThat(preview()).isEqualTo("Lisbon, then Porto");
    headway
        .conversations(Typed.class)
        .of("ann")
        .post(
            "c1",
            new Typed(List.of(new Block("tool_result", "{}"), new Block("output_text", "Faro"))));
    assertThat(preview()).isEqualTo("Faro");
    headway.conversations(Plain.class).of("ann").post("c1", new Plain(List.of("a", "b")));
    assertThat(preview()).isEqualTo("a b");
  }

  @Test
  void aRepairListsWhatAnEarlierReleaseHasDeletedSoThatItsOwnerCanBeErased() {
    inbox.post("c1", "secret");
    tamper(CHAT, state -> state.with(Summary.STATUS, new Value.Text("DELETED")));
    reopen(builder -> builder);
    Conversations<String> upgraded = headway.conversations(String.class);
    assertThat(upgraded.of("ann").eraseAll()).isZero();

    assertThat(upgraded.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);

    assertThat(upgraded.of("ann").eraseAll()).isEqualTo(1);
    assertThat(upgraded.verifyIndexes(ScanOptions.defaults()).found()).isZero();
  }

  @Test
  void aMessageCannotPassForAManifest() {
    Inbox<Map<String, Object>> maps =
        headway
            .conversations(
                Codecs.<Map<String, Object>>ofMaps(map -> map, map -> map),
                ConversationOptions.defaults())
            .of("ann");

    assertThatThrownBy(() -> maps.post("c1", Map.of("@parts", Map.of())))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("@parts");
  }

  private String preview() {
    return inbox.get("c1").orElseThrow().preview();
  }
}
