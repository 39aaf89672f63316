package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The port itself, on conversations that the library has started. */
abstract class ConversationIndexContract extends ChatFixture {
  private static final RecordKey KEY = RecordKey.conversation("c1");

  ConversationIndexContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void c1_activityNeverGoesBackAndLeavesTheTokenAlone() {
    inbox.start("c1", "");
    Head.Token token = storage.versions().head(KEY, TIMEOUT).token();

    assertThat(index().touch(KEY, "ann", NOON.plusSeconds(20), Instant.MIN, TIMEOUT)).isTrue();
    assertThat(index().touch(KEY, "ann", NOON.plusSeconds(10), Instant.MIN, TIMEOUT)).isTrue();

    assertThat(storage.versions().head(KEY, TIMEOUT).token()).isEqualTo(token);
    inbox.rename("c1", "a commit that has not seen the touch");
    assertThat(stored("c1").lastActivity()).isEqualTo(NOON.plusSeconds(20));
  }

  @Test
  void c2_activityRevivesAndCreatesNothing() {
    inbox.start("c1", "");
    assertThat(index().touch(KEY, "bob", NOON.plusSeconds(1), Instant.MIN, TIMEOUT)).isFalse();
    inbox.delete("c1");
    Head deleted = storage.versions().head(KEY, TIMEOUT);

    assertThat(index().touch(KEY, "ann", NOON.plusSeconds(1), Instant.MIN, TIMEOUT)).isFalse();
    assertThat(index().touch(RecordKey.conversation("c2"), "ann", NOON, Instant.MIN, TIMEOUT))
        .isFalse();

    assertThat(storage.versions().heads(List.of(KEY, RecordKey.conversation("c2")), TIMEOUT))
        .containsExactly(deleted, Head.NONE);
    eventually(() -> assertThat(listed(Summary.Status.ACTIVE)).isEmpty());
  }

  @Test
  void c3_listsAreByOwnerAndStatusWithTheMostRecentFirst() {
    for (String id : List.of("b", "c", "a", "old")) {
      inbox.start(id, "");
      now = now.plusSeconds(1);
    }
    conversations.of("bob").start("his", "");
    inbox.archive("old");

    eventually(() -> assertThat(listed(Summary.Status.ACTIVE)).containsExactly("a", "c", "b"));
    eventually(() -> assertThat(listed(Summary.Status.ARCHIVED)).containsExactly("old"));
  }

  @Test
  void c4_messagesComeInNumberOrder() {
    inbox.start("c1", "");
    IntStream.range(0, 11).forEach(i -> inbox.post("c1", say("" + i)));
    headway.flush();

    assertThat(all((Long next) -> index().messages(KEY, next == null ? 1 : next, 11, 4, TIMEOUT)))
        .extracting(StoredMessage::number)
        .isEqualTo(range(1, 11));
  }

  @Test
  @NeedsTransactions
  void c5_artifactsComeInNameOrderWithoutTheirHistory() {
    inbox.start("c1", "");
    Stream.of("b", "a", "a", "a b", "a#v0")
        .forEach(name -> inbox.artifacts("c1", String.class).put(name, name));

    assertThat(all((String after) -> index().artifacts(KEY, after, 2, TIMEOUT)))
        .extracting(version -> version.key().name())
        .containsExactly("a", "a b", "a#v0", "b");
  }

  @Test
  @NeedsTransactions
  void c6_aPurgeLeavesNoMessageOrArtifact() {
    inbox.start("c1", "");
    inbox.post("c1", say("secret"));
    inbox.artifacts("c1", String.class).put("a", "secret");
    headway.flush();
    index()
        .putPart(new ItemId.OfPart(new Upload(KEY, "A".repeat(16), 1), 0), new byte[1], 0, TIMEOUT);

    assertThat(Stream.generate(() -> index().purge(KEY, TIMEOUT)).limit(20)).contains(true);

    assertThat(index().messages(KEY, 1, 1, 1, TIMEOUT).items()).isEmpty();
    assertThat(storage.versions().head(KEY.artifact("a"), TIMEOUT)).isEqualTo(Head.NONE);
    assertThat(index().nextUpload(KEY, "", TIMEOUT)).isEmpty();
    assertThat(storage.versions().version(KEY.artifact("a"), 1, TIMEOUT)).isEmpty();
  }

  @Test
  void c2_anIdleConversationTakesNoActivity() {
    inbox.start("c1", "");

    assertThat(index().touch(KEY, "ann", NOON.plusSeconds(9), NOON.plusMillis(1), TIMEOUT))
        .isFalse();
    assertThat(stored("c1").lastActivity()).isEqualTo(NOON);
    assertThat(index().touch(KEY, "ann", NOON.plusSeconds(9), NOON, TIMEOUT)).isTrue();
  }

  @Test
  void c3_aDeletedConversationIsListedUntilItIsErased() {
    inbox.start("c1", "");
    inbox.delete("c1");
    eventually(() -> assertThat(listed(Summary.Status.DELETED)).containsExactly("c1"));

    inbox.erase("c1");

    assertThat(listed(Summary.Status.DELETED)).isEmpty();
  }

  @Test
  void c4_aHeadKeepsTheMessagesThatItCarries() {
    inbox.start("c1", "");
    Head base = storage.versions().head(KEY, TIMEOUT);
    List<Entry> carried = List.of(message(7, "mine", 1, "a"), message(9, "mine", 0, "b"));

    storage
        .versions()
        .commit(
            List.of(new Commit(KEY, base, base.claimed().carrying(carried), List.of())), TIMEOUT);

    assertThat(storage.versions().head(KEY, TIMEOUT).entries()).isEqualTo(carried);
  }

  @Test
  void c4_aMessageIsWrittenOnlyWhereThereIsNone() {
    StoredMessage first = message(7, "mine", 0, "first");
    assertThat(storage.versions().missing(List.of(first), TIMEOUT)).containsExactly(first);
    assertThat(storage.versions().write(List.of(first), TIMEOUT)).isEmpty();

    assertThat(storage.versions().write(List.of(message(7, "mine", 0, "late")), TIMEOUT)).isEmpty();
    assertThatThrownBy(
            () -> storage.versions().write(List.of(message(7, "theirs", 0, "x")), TIMEOUT))
        .isInstanceOf(LayoutMismatchException.class);

    assertThat(index().messages(KEY, 7, 7, 1, TIMEOUT).items()).containsExactly(first);
    assertThat(storage.versions().delete(List.of(first.id()), TIMEOUT)).isEmpty();
    assertThat(index().messages(KEY, 7, 7, 1, TIMEOUT).items()).isEmpty();
  }

  @Test
  void c1_aCommitWhileIdleFailsAfterActivity() {
    inbox.start("c1", "");
    Head base = storage.versions().head(KEY, TIMEOUT);
    Commit commit = new Commit(KEY, base, base.claimed(), List.of(), List.of(), null, true);
    inbox.touch("c1", NOON.plusSeconds(1));

    assertThat(storage.versions().commit(List.of(commit), TIMEOUT))
        .isInstanceOf(CommitResult.Conflict.class);
  }

  @Test
  void c7_aCheckpointNeedsAnUnfinishedItemAtAnEarlierOne() {
    assertThat(storage.versions().write(List.of(message(1, "mine", 1, "")), TIMEOUT)).isEmpty();
    assertThat(storage.versions().write(List.of(message(2, "mine", 0, "finished")), TIMEOUT))
        .isEmpty();

    assertThat(
            Stream.of(
                    message(1, "mine", 3, "abc"),
                    message(1, "mine", 2, "ab"),
                    message(1, "mine", 3, "again"),
                    message(1, "theirs", 4, "x"),
                    message(2, "mine", 4, "x"),
                    message(3, "mine", 4, "x"))
                .map(checkpoint -> index().checkpoint(checkpoint, TIMEOUT)))
        .containsExactly(true, false, false, false, false, false);
    assertThat(all((Long next) -> index().messages(KEY, next == null ? 1 : next, 3, 3, TIMEOUT)))
        .containsExactly(message(1, "mine", 3, "abc"), message(2, "mine", 0, "finished"));
  }

  @Test
  void c8_aPartComesBackUntilItIsDeleted() {
    ItemId.OfPart part = new ItemId.OfPart(new Upload(KEY.artifact("a#b"), "A".repeat(16), 12), 11);
    byte[] data = new byte[256 * 1024];
    new Random(1).nextBytes(data);

    index().putPart(part, data, 0, TIMEOUT);
    index().putPart(part, data, 0, TIMEOUT);

    assertThat(index().part(part, TIMEOUT).orElseThrow()).isEqualTo(data);
    assertThat(index().part(new ItemId.OfPart(part.upload(), 1), TIMEOUT)).isEmpty();
    assertThat(storage.versions().delete(List.of(part), TIMEOUT)).isEmpty();
    assertThat(index().part(part, TIMEOUT)).isEmpty();
  }

  @Test
  void c9_eachUploadIsFoundOnceByAnyOfItsParts() {
    List<Upload> uploads =
        List.of(
            new Upload(KEY, "-".repeat(16), 2),
            new Upload(KEY.artifact("a"), "A".repeat(16), 3),
            new Upload(KEY, "z".repeat(16), 2));
    uploads.forEach(
        upload ->
            upload.partIds().stream()
                .skip(1)
                .forEach(part -> index().putPart(part, new byte[1], 0, TIMEOUT)));

    assertThat(
            Stream.of("", uploads.get(0).id(), uploads.get(1).id(), uploads.get(2).id())
                .flatMap(after -> index().nextUpload(KEY, after, TIMEOUT).stream()))
        .isEqualTo(uploads);
    assertThat(index().nextUpload(RecordKey.conversation("c2"), "", TIMEOUT)).isEmpty();
  }

  private static StoredMessage message(long number, String commitId, long checkpoint, String text) {
    long later = NOON.plus(Duration.ofDays(36_500)).getEpochSecond();
    return new StoredMessage(
        KEY,
        number,
        NOON,
        1,
        commitId,
        new StoredMessage.Link(0, later),
        later + 1,
        1,
        checkpoint,
        Attributes.builder(1).put("text", text).build());
  }

  private ConversationIndex index() {
    return storage.conversations();
  }

  private List<String> listed(Summary.Status status) {
    return all(
            (Attributes after) ->
                index().list(new ConversationGroup.OfOwner("ann", status), after, 2, TIMEOUT))
        .stream()
        .map(hit -> hit.key().id())
        .toList();
  }
}
