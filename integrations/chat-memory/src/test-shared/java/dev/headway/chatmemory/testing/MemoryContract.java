package dev.headway.chatmemory.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.events.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Owners, the inbox, the life of a conversation, and failures. */
public abstract class MemoryContract<M> extends MemoryFixture<M> {
  protected MemoryContract(Kit<M> kit) {
    super(kit);
  }

  @Test
  void anUnknownIdIsEmptyAndStartsNothing() {
    memory.clear(ANN);
    memory.add(ANN, List.of());

    assertThat(memory.get(ANN)).isEmpty();
    assertThat(inbox.recent().stream()).isEmpty();
  }

  @Test
  void theWholeTranscriptIsInTheOwnersInbox() {
    add(kit.system("secret"));
    assertThat(conversation().preview()).isEmpty();
    addEach(kit.turns(1, 10));

    Conversation listed = inbox.recent().page(5).items().get(0);
    assertThat(listed.title()).as("a title would outlive its message").isEmpty();
    assertThat(listed.preview()).isEqualTo("a10");
    assertThat(listed.id()).doesNotContain("default").isEqualTo(conversation().id());
    assertThat(memory.transcripts().keyOf(listed)).contains(ANN);
    assertThat(memory.transcripts().keyOf(inbox.start("other", ""))).isEmpty();
    assertThat(transcript()).isEqualTo(after(kit.system("secret"), kit.turns(1, 10)));
  }

  @Test
  void aTitleIsOneShortLineAndNeverReplacesTheApplications() {
    Memory<M> titling = kit.memory(instances.open(), builder -> builder.title(text -> text));
    MemoryKey other = new MemoryKey("ann", "other");
    titling.add(other, List.of(kit.user(" Plan\n\n" + "😀".repeat(100))));
    add(kit.system("s"));
    inbox.rename(conversation().id(), "Mine");
    titling.add(ANN, List.of(kit.user("q")));

    assertThat(memory.transcripts().find(other).orElseThrow().title())
        .isEqualTo("Plan " + "😀".repeat(55));
    assertThat(conversation().title()).isEqualTo("Mine");
  }

  @Test
  void ownersShareNothing() {
    List<MemoryKey> keys =
        List.of(
            ANN,
            new MemoryKey("bob", "default"),
            new MemoryKey("a", "b:c"),
            new MemoryKey("a:b", "c"),
            new MemoryKey("annd", "efault"));
    keys.forEach(key -> memory.add(key, List.of(kit.user(key.toString()))));

    keys.forEach(key -> assertThat(memory.get(key)).isEqualTo(List.of(kit.user(key.toString()))));
    memory.clear(keys.get(1));
    assertThat(memory.get(ANN)).hasSize(1);
    assertThat(memory.transcripts().inbox("bob").get(conversation().id())).isEmpty();
  }

  @Test
  void aClearedConversationGoesOn() {
    addEach(after(kit.system("s"), kit.turns(1, 5)));
    String id = conversation().id();

    kit.memory(instances.open(), 6).clear(ANN);
    assertThat(memory.get(ANN)).isEmpty();
    addEach(after(kit.system("s"), kit.turns(6, 6)));

    assertThat(memory.get(ANN))
        .isEqualTo(after(kit.system("s"), kit.turns(6, 6)))
        .isEqualTo(transcript());
    assertThat(conversation().id()).isEqualTo(id);
  }

  @Test
  void anIdGoesOnAfterEachEndOfItsConversation() {
    List<Consumer<String>> ends = new ArrayList<>(List.of(inbox::erase, id -> inbox.eraseAll()));
    ends.addAll(Collections.nCopies(10, inbox::delete));
    Memory<M> reader = kit.memory(instances.open(), 6);
    for (int i = 0; i < ends.size(); i++) {
      addEach(kit.turns(i, i));
      assertThat(kit.memory(instances.open(), 6).get(ANN)).isEqualTo(kit.turns(i, i));
      assertThat(reader.get(ANN)).isEqualTo(kit.turns(i, i));

      ends.get(i).accept(conversation().id());
      assertThat(reader.get(ANN)).isEmpty();
    }
  }

  @Test
  void retentionRemovesOldMessagesAndAnIdleIdGoesOn() {
    Memory<M> kept =
        kit.memory(
            instances.open(), 6, ConversationOptions.<M>defaults().keepFor(Duration.ofDays(10)));
    kept.add(ANN, List.of(kit.user("old"), kit.call("c")));
    instances.pass(Duration.ofDays(6));
    kept.add(ANN, List.of(kit.result("c"), kit.assistant("new")));
    instances.pass(Duration.ofDays(6));
    assertThat(kept.get(ANN)).isEqualTo(List.of(kit.assistant("new")));

    instances.pass(Duration.ofDays(6));
    kept.add(ANN, kit.turns(1, 1));
    assertThat(kept.get(ANN)).isEqualTo(kit.turns(1, 1));
  }

  @Test
  void aLongerRetentionDoesNotBringAnIdleConversationBack() {
    Memory<M> brief =
        kit.memory(
            instances.open(), 6, ConversationOptions.<M>defaults().keepFor(Duration.ofDays(10)));
    brief.add(ANN, kit.turns(1, 1));
    instances.pass(Duration.ofDays(11));
    brief.add(ANN, kit.turns(2, 2));

    assertThat(memory.get(ANN)).isEqualTo(kit.turns(2, 2));
    assertThat(inbox.recent().stream()).hasSize(1);
  }

  @Test
  void aReplyDoesNotOutliveTheErasureOfItsQuestion() {
    add(kit.user("secret"));
    inbox.eraseAll();

    assertThatThrownBy(() -> add(kit.assistant("about the secret")))
        .isInstanceOf(NotFoundException.class);

    assertThat(inbox.recent().stream()).isEmpty();
    add(kit.assistant("a greeting"));
    assertThat(memory.get(ANN)).containsExactly(kit.assistant("a greeting"));
  }

  @Test
  void aRepeatedSystemMessageDoesNotStandInForOneThatIsErasedOrHasExpired() {
    Memory<M> kept =
        kit.memory(
            instances.open(), 6, ConversationOptions.<M>defaults().keepFor(Duration.ofDays(10)));
    List<M> rules = List.of(kit.system("rules"));
    for (int turn = 0; turn < 3; turn++) {
      kept.add(ANN, rules);
      kept.add(ANN, kit.turns(turn, turn));
      assertThat(memory.get(ANN)).containsAll(rules);
      instances.pass(Duration.ofDays(6));
    }
    MemoryKey other = new MemoryKey("ann", "other");
    memory.add(other, rules);
    memory.add(other, rules);

    String id = memory.transcripts().find(other).orElseThrow().id();
    inbox.messages(id).stream().forEach(posted -> inbox.eraseMessage(id, posted.number()));

    assertThat(memory.get(other)).isEmpty();
  }

  @Test
  void aConversationsIdIsRefusedAsAMemorys() {
    add(kit.user("q"));

    assertThatThrownBy(() -> new MemoryKey("ann", conversation().id()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("keyOf");
  }

  @Test
  void concurrentAddsLoseNothingFromTheFirstUseOn() throws Exception {
    List<Memory<M>> memories =
        List.of(kit.memory(instances.open(), 500), kit.memory(instances.open(), 500));
    CyclicBarrier start = new CyclicBarrier(8);
    List<Callable<Void>> writers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      int writer = i;
      writers.add(
          () -> {
            start.await();
            kit.turns(writer * 5, writer * 5 + 4)
                .forEach(message -> memories.get(writer % 2).add(ANN, List.of(message)));
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Void> done : threads.invokeAll(writers)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }

    assertThat(transcript()).containsExactlyInAnyOrderElementsOf(kit.turns(0, 39));
    assertThat(transcript()).containsSubsequence(kit.turns(5, 9));
    assertThat(memories.get(0).get(ANN)).isEqualTo(transcript());
    assertThat(inbox.recent().stream()).hasSize(1);
  }

  @Test
  void anAddThatKeepsLosingIsStillStoredOnce() {
    addEach(kit.turns(1, 1));
    AtomicInteger rivals = new AtomicInteger();
    // The preview is worked out between a post's check and its commit.
    ConversationOptions<M> overtaken =
        ConversationOptions.<M>defaults()
            .withPreview(
                message -> {
                  if (rivals.get() < 3) {
                    CompletableFuture.runAsync(
                            () -> add(kit.user("rival" + rivals.incrementAndGet())))
                        .join();
                  }
                  return "";
                });

    kit.memory(instances.open(), 6, overtaken).add(ANN, List.of(kit.user("mine")));
    add(kit.user("next"));

    List<M> last =
        List.of(
            kit.user("rival1"),
            kit.user("rival2"),
            kit.user("rival3"),
            kit.user("mine"),
            kit.user("next"));
    assertThat(transcript().subList(2, transcript().size())).isEqualTo(last);
    assertThat(memory.get(ANN)).containsSequence(last).doesNotContain(kit.user("q1"));
  }

  @Test
  void oneAddMayHaveMoreMessagesThanAPost() {
    memory.add(ANN, kit.turns(1, 100));

    assertThat(memory.get(ANN)).isEqualTo(kit.turns(98, 100));
    assertThat(transcript()).isEqualTo(kit.turns(1, 100));
  }

  @Test
  void aLargeMessageComesBack() {
    M large = kit.user("é".repeat(600_000));
    add(large);

    assertThat(memory.get(ANN).equals(List.of(large))).isTrue();
  }

  @Test
  void anAddWhoseOutcomeIsUnknownIsSettled() {
    Memory<M> hasty =
        kit.memory(
            instances.open(
                builder ->
                    builder
                        .timeout(Duration.ofSeconds(1))
                        .listener(
                            event -> {
                              if (event instanceof Event.OutcomeUnknown) {
                                instances.storage.mishaps().heal();
                              }
                            })),
            6);
    addEach(kit.turns(1, 1));
    instances.pass(Duration.ZERO);

    instances.storage.mishaps().loseNextReplyAndGoDown();
    hasty.add(ANN, kit.turns(2, 2));
    hasty.add(ANN, kit.turns(3, 3));

    assertThat(hasty.get(ANN)).isEqualTo(kit.turns(1, 3)).isEqualTo(transcript());
  }

  @Test
  void anAddThatCannotBeSettledSaysSo() {
    Memory<M> hasty =
        kit.memory(instances.open(builder -> builder.timeout(Duration.ofMillis(500))), 6);
    addEach(kit.turns(1, 1));
    instances.pass(Duration.ZERO);

    instances.storage.mishaps().loseNextReplyAndGoDown();
    assertThatThrownBy(() -> hasty.add(ANN, kit.turns(2, 2)))
        .isInstanceOf(OutcomeUnknownException.class);
    instances.storage.mishaps().heal();

    assertThat(memory.get(ANN)).isEqualTo(kit.turns(1, 2));
  }
}
