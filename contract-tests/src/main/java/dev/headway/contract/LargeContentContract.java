package dev.headway.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.PartCall;
import dev.headway.contract.PortCall.PutPartCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.Posted;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.records.Fate;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Codec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Messages and artifacts that no item holds. */
abstract class LargeContentContract extends ChatFixture {
  LargeContentContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void fourMegabytesThatDoNotCompressComeBackWhole() {
    byte[] data = new byte[4 << 20];
    new Random(1).nextBytes(data);
    Codec<byte[]> pictures =
        Codecs.ofMaps(
            bytes -> Map.of("data", bytes), fields -> (byte[]) requireNonNull(fields.get("data")));

    headway.conversations(pictures, ConversationOptions.defaults()).of("ann").post("c1", data);

    assertThat(
            another()
                .conversations(pictures, ConversationOptions.defaults())
                .of("ann")
                .message("c1", 1)
                .flatMap(Posted::message)
                .map(read -> Arrays.equals(read, data)))
        .contains(true);
  }

  @Test
  void contentOverTheLimitIsRefusedWithoutARequest() {
    probe.takeCalls();

    assertThatThrownBy(() -> post("x".repeat(4_200_000)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the limit is 4200000");
    assertThatThrownBy(() -> post("x".repeat(20_000_000)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the limit is 4200000");

    assertThat(probe.takeCalls()).doesNotContain(CommitCall.class, PutPartCall.class);
  }

  @Test
  void aPageAndAPollEndBeforeTheyPassEightMegabytes() {
    String text = "x".repeat(3 << 20);
    inbox.postAll("c1", together(text, text, "small", text));

    assertThat(pages(elsewhere.messages("c1"), 10)).extracting(List::size).containsExactly(3, 1);
    assertThat(pages(elsewhere.messages("c1").newestFirst(), 10))
        .extracting(List::size)
        .containsExactly(3, 1);
    MessageChanges<Message> first = elsewhere.messages("c1").poll(null);
    assertThat(List.of(first.messages().size(), first.more())).containsExactly(3, true);
    assertThat(elsewhere.messages("c1").poll(first.cursor()).messages())
        .extracting(Posted::number)
        .containsExactly(4L);
    assertThat(uploads()).hasSize(3);
  }

  @Test
  void anUploadThatIsCutShortShowsNothingAndMendRemovesIt() {
    inbox.postAsync("c1", say(large("kept")), WriteOptions.defaults()).join();
    probe.always(DeleteCall.class, call -> List.of());
    probe.once(
        PutPartCall.class,
        call -> {
          call.proceed();
          throw new StoreRejectedException("injected: the process ends", null);
        });
    assertThatThrownBy(() -> post(large("lost"))).isInstanceOf(StoreRejectedException.class);
    headway.flush();
    assertThat(uploads()).hasSize(2);

    assertThat(problems(elsewhere.mend("c1"))).containsExactly(Finding.Problem.LEFTOVER);

    assertThat(uploads()).hasSize(1);
    assertThat(texts("c1").equals(List.of(large("kept")))).isTrue();
  }

  @Test
  void anUploadThatAMendHasRemovedIsMadeAgainOrRefused() {
    Interceptor<PutPartCall, Boolean> mendMeanwhile =
        call -> call.proceed() && !elsewhere.mend("c1").isEmpty();
    probe.once(PutPartCall.class, mendMeanwhile);
    post(large("a"));
    probe.once(PutPartCall.class, mendMeanwhile);

    failure(
        inbox.postAsync("c1", say(large("b")), WriteOptions.defaults()),
        CallAbortedException.class);

    assertThat(texts("c1").equals(List.of(large("a")))).isTrue();
    assertThat(uploads()).hasSize(1);
  }

  @Test
  void aPostThatIsRepeatedOrFailsLeavesNoParts() {
    WriteOptions once = WriteOptions.requestId("r1");
    probe.once(
        PutPartCall.class,
        call -> call.proceed() && !elsewhere.post("c1", say(large("a")), once).replay());
    assertThat(inbox.post("c1", say(large("a")), once).replay()).isTrue();
    assertThat(uploads()).hasSize(1);

    probe.once(
        PutPartCall.class,
        call -> {
          elsewhere.erase("c1");
          return call.proceed();
        });
    assertThatThrownBy(() -> post(large("late"))).isInstanceOf(NotFoundException.class);

    assertThat(uploads()).isEmpty();
  }

  @Test
  void aPostWhoseOutcomeIsUnknownKeepsItsParts() {
    loseNextReply(() -> probe.cut(CommitCall.class));

    String ticket =
        unknown(
            () ->
                inbox.post(
                    "c1",
                    say(large("a")),
                    WriteOptions.defaults().withTimeout(SHORT.multipliedBy(3))));

    assertThat(elsewhere.settle(ticket)).isEqualTo(new Fate.Applied<>(1L));
    assertThat(texts("c1").equals(List.of(large("a")))).isTrue();
  }

  @Test
  void aDropRemovesThePartsOfAMessageThatHasNoItemYet() {
    probe.cut(WriteCall.class);
    post(large("kept"), large("dropped"));

    elsewhere.dropAfter("c1", 1);

    assertThat(uploads()).hasSize(1);
    assertThat(stored("c1").preview()).startsWith("keptx");
  }

  @Test
  void aLostPartIsDamage() {
    post(large("a"));
    storage.versions().delete(List.copyOf(uploads().get(0).partIds()), TIMEOUT);

    for (Runnable call :
        List.<Runnable>of(() -> texts("c1"), () -> inbox.edit("c1", 1, message -> message))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContaining("part");
    }
  }

  @Test
  @NeedsTransactions
  void anEditOrAnEraseTakesTheOldPartsAndAReaderMeanwhileSeesTheNewContent() {
    post(large("a"));
    probe.once(
        PartCall.class,
        call -> {
          elsewhere.edit("c1", 1, message -> say(UUID.randomUUID() + message.text()));
          return call.proceed();
        });

    Posted<Message> read = inbox.message("c1", 1).orElseThrow();

    assertThat(List.of(read.revision(), read.message().orElseThrow().text().endsWith(large("a"))))
        .containsExactly(2L, true);
    assertThat(uploads()).hasSize(1);
    inbox.eraseMessage("c1", 1);
    assertThat(uploads()).isEmpty();
  }

  @Test
  @NeedsTransactions
  void anEraseThatWasCutShortFindsThePartsWhenItIsRepeated() {
    post(large("a"));
    probe.always(DeleteCall.class, call -> List.of());
    inbox.eraseMessage("c1", 1);

    elsewhere.eraseMessage("c1", 1);

    assertThat(uploads()).isEmpty();
  }

  @Test
  @NeedsTransactions
  void aLargeArtifactHasItsHistoryAndGoesWithItsParts() {
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    documents.put("a", large(""));
    loseNextReply(() -> {});

    String second =
        documents
            .update(
                "a",
                before -> UUID.randomUUID() + before.orElseThrow(),
                WriteOptions.requestId("r1"))
            .state();

    Artifacts<String> seen = elsewhere.artifacts("c1", String.class);
    assertThat(
            seen.history("a").stream()
                .map(Version::state)
                .toList()
                .equals(List.of(large(""), second)))
        .isTrue();
    assertThat(
            Stream.of(
                    seen.get("a").orElseThrow(),
                    seen.list().page(1).items().get(0),
                    seen.update("a", before -> "", WriteOptions.requestId("r1")))
                .map(version -> version.state().equals(second)))
        .containsOnly(true);
    headway.flush();
    assertThat(inbox.mend("c1")).isEmpty();
    assertThat(uploads()).hasSize(2);
    seen.delete("a");
    assertThat(uploads()).isEmpty();
  }
}
