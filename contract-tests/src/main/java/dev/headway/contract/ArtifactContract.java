package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headway.codec.Codecs;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.Inbox;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.RequestIdException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.records.Note;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import dev.headway.state.FormerNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Versioned documents in a conversation. */
abstract class ArtifactContract extends ChatFixture {
  record Plan(String text, int edits) {}

  ArtifactContract(StorageContract suite) {
    super(suite);
  }

  @Test
  @NeedsTransactions
  void eachUpdateIsAVersionAndMovesTheConversation() {
    inbox.start("c1", "");
    Artifacts<Plan> plans = inbox.artifacts("c1", Plan.class);
    plans.put("財 #plan", new Plan("draft", 0));
    now = NOON.plusSeconds(7);

    Version<Plan> second =
        plans.update(
            "財 #plan", ArtifactContract::edit, WriteOptions.requestId("r1").withAuthor("ann"));

    Artifacts<Plan> seen = elsewhere.artifacts("c1", Plan.class);
    assertThat(seen.get("財 #plan")).contains(second);
    assertThat(seen.get("other")).isEmpty();
    assertThat(seen.list().stream()).containsExactly(second);
    assertThat(seen.history("財 #plan").stream().map(version -> version.state().text()))
        .containsExactly("draft", "plan");
    assertThat(
            seen.update("財 #plan", ArtifactContract::edit, WriteOptions.requestId("r1")).replay())
        .isTrue();
    assertThat(stored("c1").lastActivity()).isEqualTo(now);
    assertThatThrownBy(
            () -> seen.update("財 #plan", ArtifactContract::edit, WriteOptions.expectVersion(1)))
        .isInstanceOf(VersionMismatchException.class);
    assertThatThrownBy(
            () ->
                conversations
                    .of("bob")
                    .artifacts("c1", Plan.class)
                    .update("財 #plan", ArtifactContract::edit))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> inbox.post("c1", say("x"), WriteOptions.requestId("r1")))
        .isInstanceOf(RequestIdException.class);
  }

  @Test
  @NeedsTransactions
  void updatesAndPostsFromTwoInstancesMixWithRepliesLost() {
    inbox.start("c1", "");
    loseNextReply(() -> {});
    loseNextReply(() -> {});

    inParallel(
        4,
        thread ->
            IntStream.range(0, 5)
                .forEach(
                    i -> {
                      Inbox<Message> through = thread % 2 == 0 ? inbox : elsewhere;
                      through.artifacts("c1", Plan.class).update("plan", ArtifactContract::edit);
                      through.post("c1", say("edited"));
                    }));

    assertThat(
            inbox.artifacts("c1", Plan.class).history("plan").stream()
                .map(version -> (long) version.state().edits()))
        .isEqualTo(range(1, 20));
    assertThat(texts("c1")).hasSize(20);
  }

  @Test
  @NeedsTransactions
  void eachTypeListsItsOwnDocumentsAndIsRefusedTheOthers() {
    record Draft(String text, int edits) {}
    @FormerNames("Plan")
    record Route(String text, int edits) {}
    inbox.start("c1", "");
    Artifacts<Plan> plans = inbox.artifacts("c1", Plan.class);
    plans.put("a", new Plan("plan", 0));
    inbox.artifacts("c1", Draft.class).put("b", new Draft("draft", 0));
    inbox.artifacts("c1", String.class).put("c", "text");
    inbox.artifacts("c1", Route.class).update("a", route -> new Route("route", 1));

    assertThat(plans.list().stream())
        .extracting(Version::state, Version::note)
        .containsExactly(tuple(new Plan("route", 1), Note.NONE));
    assertThat(
            inbox.artifacts("c1", "Draft", Codecs.of(Plan.class)).list().stream().map(Version::id))
        .containsExactly("b");
    assertThat(inbox.artifacts("c1", Codecs.of(Plan.class)).list().stream().map(Version::id))
        .containsExactly("a", "b");
    for (Runnable call :
        List.<Runnable>of(
            () -> plans.get("b"),
            () -> plans.put("b", new Plan("", 0)),
            () -> plans.history("b").page(1))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(UnreadableStateException.class)
          .hasMessageContainingAll("Draft", "@FormerNames");
    }
  }

  @Test
  @NeedsTransactions
  void documentsWithoutATypeNameAreListedByTheirFields() {
    record Code(String text, String language) {}
    record Shorter(String text) {}
    inbox.start("c1", "");
    inbox.artifacts("c1", Codecs.of(Plan.class)).put("a", new Plan("plan", 0));
    inbox.artifacts("c1", Codecs.of(Code.class)).put("b", new Code("code", "Java"));
    inbox.artifacts("c1", Codecs.of(String.class)).put("c", "text");

    assertThat(
            Stream.of(Plan.class, Code.class, Shorter.class, String.class)
                .map(
                    type ->
                        inbox.artifacts("c1", type).list().stream()
                            .map(Version::id)
                            .collect(Collectors.joining())))
        .containsExactly("a", "b", "ab", "c");
    Artifacts<Code> code = inbox.artifacts("c1", Code.class);
    for (Runnable call :
        List.<Runnable>of(() -> code.get("a"), () -> code.put("a", new Code("", "")))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(UnreadableStateException.class)
          .hasMessageContaining("another type");
    }
  }

  @Test
  @NeedsTransactions
  void aDeletedArtifactIsGoneWithItsVersionsAndItsNameIsFree() {
    inbox.start("c1", "");
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    Stream.of("a", "a", "b").forEach(name -> documents.put(name, "secret"));
    now = NOON.plusSeconds(5);

    elsewhere.artifacts("c1", Plan.class).delete("a");
    documents.delete("a");

    assertThat(documents.list().stream().map(Version::id)).containsExactly("b");
    assertThat(
            storage.versions().versions(CHAT.artifact("a"), 1, 9, 9, TIMEOUT)
                + ""
                + storage.versions().head(CHAT.artifact("a"), TIMEOUT))
        .doesNotContain("secret");
    assertThat(stored("c1").lastActivity()).isEqualTo(NOON);
    assertThat(inbox.artifacts("c1", Plan.class).update("a", ArtifactContract::edit))
        .extracting(Version::number, Version::state)
        .containsExactly(4L, new Plan("plan", 1));
    for (Runnable call :
        List.<Runnable>of(
            () -> documents.delete("none"),
            () -> conversations.of("bob").artifacts("c1", String.class).delete("b"))) {
      assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class);
    }
  }

  @Test
  @NeedsTransactions
  void moreArtifactsThanTheHeadCanNameAreAllListed() {
    inbox.start("c1", "");
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    List<String> names = IntStream.range(0, 6).mapToObj(i -> i + "x".repeat(120)).toList();
    names.forEach(name -> documents.update(name, before -> "text", WriteOptions.requestId(name)));
    documents.delete(names.get(2));

    assertThat(pages(documents.list(), 2))
        .flatMap(page -> page.stream().map(version -> version.id().substring(0, 1)).toList())
        .containsExactly("0", "1", "3", "4", "5");
  }

  private static Plan edit(Optional<Plan> plan) {
    return new Plan("plan", plan.map(Plan::edits).orElse(0) + 1);
  }
}
