package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.NextUploadCall;
import dev.headway.contract.PortCall.PutPartCall;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.records.WriteOptions;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Large content is uploaded once, and leaves no parts that nothing names. */
class UnusedPartsTest extends ChatRig {
  @Test
  void contentThatJustFitsAnItemHasNoParts() {
    int room = Sizes.MAX_STATE_BYTES - (int) Codecs.of(String.class).encode("").bytes();

    post("x".repeat(room));
    assertThat(uploads()).isZero();
    post("x".repeat(room + 1));
    assertThat(uploads()).isEqualTo(1);
  }

  @Test
  void anAsynchronousPostThatIsRefusedOrRepeatedRemovesItsUpload() {
    join(inbox.postAsync("c1", LARGE, WriteOptions.requestId("r1")));

    assertThat(join(inbox.postAsync("c1", LARGE, WriteOptions.requestId("r1"))).replay()).isTrue();
    sleep(100);
    assertThat(uploads()).isEqualTo(1);

    once(CommitCall.class, throwing(new StoreRejectedException("denied", null)));
    assertThat(failure(inbox.postAsync("c1", LARGE, WriteOptions.defaults())))
        .isInstanceOf(StoreRejectedException.class);
    sleep(100);
    assertThat(uploads()).isEqualTo(1);
  }

  @Test
  void anEditWhoseFunctionGivesAnotherResultEachTimeReturnsTheOneThatIsStored() {
    post("a");
    AtomicInteger runs = new AtomicInteger();

    Posted<String> edited = inbox.edit("c1", 1, text -> runs.incrementAndGet() + LARGE);

    assertThat(edited.message().orElseThrow().equals(texts().get(0))).isTrue();
    assertThat(calls(PutPartCall.class)).hasSize(1);
  }

  @Test
  void anEditThatGivesTheSameResultOnAnotherMessageUploadsItOnce() {
    post("a");
    before(CommitCall.class, () -> elsewhere.edit("c1", 1, text -> "b"));

    assertThat(inbox.edit("c1", 1, text -> LARGE).revision()).isEqualTo(3);
    assertThat(calls(PutPartCall.class)).hasSize(1);
  }

  @Test
  void aStreamThatIsTakenOverLosesThePartsOfItsEarlierText() {
    try (MessageStream<String> first =
        inbox.stream("c1", text -> text, WriteOptions.requestId("r1"))) {
      first.append(LARGE);
    }
    assertThat(uploads()).isEqualTo(1);

    inbox.stream("c1", text -> text, WriteOptions.requestId("r1")).close();

    assertThat(uploads()).isZero();
  }

  @Test
  void onlyARepeatedEraseOfAMessageLooksForUploads() {
    post("a");

    inbox.eraseMessage("c1", 1);
    assertThat(requests(NextUploadCall.class)).isEmpty();
    inbox.eraseMessage("c1", 1);
    assertThat(requests(NextUploadCall.class)).hasSize(1);
  }

  @Test
  void partsAloneAreEnoughForAnOrphanedConversationWhichAnyOwnerMayErase() {
    RecordKey lost = RecordKey.conversation("lost");
    leaveAPart(lost, "upload");

    inbox.erase("lost");

    assertThat(memory.conversations().nextUpload(lost, "", ANY)).isEmpty();
    assertThatThrownBy(() -> inbox.erase("never used")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aHeadNotesOnlyLargeContentWhichAnEarlierReleaseCannotRead() {
    post("a");
    assertThat(summary().state().get(Summary.UPLOAD_FENCES)).isNull();
    post(LARGE);
    assertThat(summary().state().get(Summary.UPLOAD_FENCES)).isNotNull();
  }

  @Test
  void partsThatCannotBeDeletedFailNoEditAndAreReported() {
    post(LARGE);
    always(DeleteCall.class, throwing(new StoreRejectedException("denied", null)));

    assertThat(inbox.edit("c1", 1, text -> "small").message()).contains("small");
    assertThat(heard(Event.Retried.class)).hasSize(1);
  }

  @Test
  void aMendCountsItsFenceAndWaitsForTheTransactionsOfTheArtifactsThatItSuspects() {
    leaveAPart(CHAT, "of a message");
    leaveAPart(CHAT.artifact("a"), "of an artifact");

    assertThat(inbox.mend("c1"))
        .map(Finding::detail)
        .containsExactly("2 uploads belong to no message or version");
    assertThat(calls(ClaimCall.class))
        .map(call -> call.args().key())
        .containsExactly(CHAT.artifact("a"));
    assertThat(summary().number(Summary.UPLOAD_FENCES)).isEqualTo(1);
  }

  @Test
  void theDeletionOfAnArtifactLeavesOtherUploadsAlone() {
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    documents.put("a", LARGE);
    leaveAPart(CHAT, "under way");

    documents.delete("a");

    assertThat(uploads()).isEqualTo(1);
  }

  private void leaveAPart(RecordKey key, String upload) {
    memory
        .conversations()
        .putPart(new ItemId.OfPart(new Upload(key, upload, 1), 0), new byte[1], 0, ANY);
  }

  private long uploads() {
    Function<String, Optional<Upload>> next =
        after -> memory.conversations().nextUpload(CHAT, after, ANY);
    return Stream.iterate(
            next.apply(""), Optional::isPresent, upload -> next.apply(upload.orElseThrow().id()))
        .count();
  }
}
