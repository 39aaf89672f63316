package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headway.checks.Finding;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.ArtifactsCall;
import dev.headway.contract.PortCall.PartCall;
import dev.headway.conversations.Artifacts;
import dev.headway.errors.DamagedDataException;
import dev.headway.paging.Page;
import dev.headway.port.ItemId;
import dev.headway.port.Summary;
import dev.headway.records.Version;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a list of artifacts asks of the store. */
class ArtifactListTest extends ChatRig {
  private Artifacts<String> documents;

  @BeforeEach
  void putThree() {
    documents = inbox.artifacts("c1", String.class);
    Stream.of("a", "b", "c").forEach(name -> documents.put(name, "text"));
    post("a step that is of no artifact");
  }

  @Test
  void fewArtifactsAreReadByTheNamesOnTheHeadAndAFullLastPageHasNoCursor() {
    Page<Version<String>> page = documents.list().page(3);

    assertThat(page.items()).map(Version::id).containsExactly("a", "b", "c");
    assertThat(page.cursor()).isEmpty();
    assertThat(methods()).containsExactly("heads", "heads");
  }

  @Test
  void namesThatAnEarlierReleaseHasNotKeptAreNeverTrustedAgain() {
    tamper(
        CHAT,
        state ->
            state.with(Summary.CHANGES, null).with(Summary.ARTIFACTS, new Value.ListOf(List.of())));

    assertThat(documents.list().stream()).hasSize(3);
    elsewhere.post("c1", "later");
    assertThat(documents.list().stream()).hasSize(3);
  }

  @Test
  void aSearchThatGivesOneAtATimeAsksOnlyForWhatThePageLacks() {
    tamper(CHAT, state -> state.with(Summary.ARTIFACTS, null));
    always(
        ArtifactsCall.class,
        call -> call.proceedWith(new ArtifactsCall(CHAT, call.args().after(), 1)));

    assertThat(documents.list().page(2).items()).hasSize(2);
    assertThat(calls(ArtifactsCall.class)).map(call -> call.args().limit()).containsExactly(2, 1);
  }

  @Test
  void aPageOfAnArtifactsHistoryEndsBeforeItPassesEightMegabytes() {
    IntStream.range(0, 3).forEach(i -> documents.put("large", i + "x".repeat(3_000_000)));

    assertThat(documents.history("large").page(10).items()).hasSize(2);
  }

  @Test
  void aMapperThatNamesNoTypeListsTheDocumentsThatHaveAFieldWhichItReads() {
    Codec<Map<String, Object>> any = Codecs.ofMaps(map -> map, map -> map);
    inbox.artifacts("c1", any).put("newer", Map.of("title", "x", "unknown", 1));
    inbox.artifacts("c1", any).put("other", Map.of("subtitle", true, "unknown", 1));
    Codec<String> titles =
        Codecs.ofMaps(
            title -> {
              Map<String, Object> fields = new HashMap<>(Map.of("title", title));
              fields.put("subtitle", null);
              return fields;
            },
            map -> String.valueOf(map.get("title")));

    assertThat(inbox.artifacts("c1", titles).list().stream())
        .map(Version::id)
        .containsExactly("newer");
  }

  @Test
  void aMendRestoresTheItemOfAnArtifactsNewestVersion() {
    store.delete(List.of(new ItemId.OfVersion(CHAT.artifact("a"), 1)), ANY);

    assertThat(documents.mend("a"))
        .map(Finding::problem, Finding::mended)
        .containsExactly(tuple(Finding.Problem.GAP, true));
  }

  @Test
  void aLostPartOfAVersionThatTheHeadShowsIsDamage() {
    documents.put("large", LARGE);
    always(PartCall.class, call -> Optional.empty());

    assertThatThrownBy(() -> documents.get("large"))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("is missing");
  }
}
