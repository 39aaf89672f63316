package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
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
  @NeedsTransactions
  void c4_messagesComeInNumberOrder() {
    inbox.start("c1", "");
    IntStream.range(0, 11).forEach(i -> inbox.post("c1", say("" + i)));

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

    assertThat(Stream.generate(() -> index().purge(KEY, TIMEOUT)).limit(20)).contains(true);

    assertThat(index().messages(KEY, 1, 1, 1, TIMEOUT).items()).isEmpty();
    assertThat(storage.versions().head(KEY.artifact("a"), TIMEOUT)).isEqualTo(Head.NONE);
    assertThat(storage.versions().version(KEY.artifact("a"), 1, TIMEOUT)).isEmpty();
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
