package dev.headway.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.engine.commit.CommitLoop;
import dev.headway.engine.commit.CommitMemory;
import dev.headway.engine.commit.LoopServices;
import dev.headway.engine.heads.HeadCache;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.history.JournalTrimmer;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.queue.WriteQueues;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.RunningFunctions;
import dev.headway.engine.write.Write;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.OverloadedException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Large commits wait for each other where together they would take too much of the heap. */
class CommitMemoryTest extends TimingRig {
  /** Commits may take a 32nd of the heap, and a state takes two bytes a character. */
  private static final int CHARACTERS = 50_000;

  private static final long HEAP = 32L * 2 * CHARACTERS;

  private WriteQueues writes;

  @BeforeEach
  void openQueues() {
    HistoryWriter history = new HistoryWriter(storage, timing);
    RunningFunctions functions = new RunningFunctions(scheduler);
    LoopServices services =
        new LoopServices(
            storage,
            storage,
            timing,
            new HeadCache(0),
            new CommitMemory(HEAP),
            Pacer.factory(timing),
            history,
            new JournalTrimmer(storage, history, timing),
            functions,
            keys -> List.of(),
            (version, head, timeout) -> Optional.empty());
    writes =
        new WriteQueues(
            timing,
            functions,
            history::lastError,
            100,
            queue -> new QueueWorker(queue, new CommitLoop(queue.keys(), services), scheduler));
  }

  @Test
  void commitsThatFitTogetherAreSentTogether() {
    burst(2, i -> rewrite("w" + i, CHARACTERS / 3));

    assertThat(requests(CommitCall.class)).containsExactly("commit@10", "commit@10");
  }

  @Test
  void aCommitThatDoesNotFitWaitsWithoutReadingAndASmallOnePassesIt() {
    before(CommitCall.class, () -> sleep(500));

    List.of(rewrite("slow", 2 * CHARACTERS), rewrite("large", CHARACTERS / 3), rewrite("small", 10))
        .forEach(this::join);

    assertThat(calls(CommitCall.class))
        .map(call -> call.args().commits().get(0).key().id())
        .containsExactly("slow", "small", "large");
    assertThat(requests(HeadsCall.class)).hasSize(4);
    assertThat(millis()).isGreaterThan(520);
  }

  @Test
  void aCallThatRunsOutOfTimeMeanwhileIsToldWhy() {
    before(CommitCall.class, () -> sleep(20_000));
    var slow = rewrite("slow", CHARACTERS);

    assertThat(failure(rewrite("large", CHARACTERS)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasCauseInstanceOf(OverloadedException.class);
    assertThat(failure(slow)).isInstanceOf(DeadlineExceededException.class);
  }

  @Test
  void aCommitThatItsCallersHaveGivenUpFreesItsShare() {
    always(CommitCall.class, call -> new CommitResult.Unknown(down));
    assertThat(failure(rewrite("lost", CHARACTERS))).isInstanceOf(DeadlineExceededException.class);
    heal();

    assertThat(failure(rewrite("large", CHARACTERS))).isNull();
  }

  /** Starts a commit on the head of a new record that has that much text. */
  private CompletableFuture<Effect> rewrite(String id, int characters) {
    RecordKey key = new RecordKey("WALLET", id);
    Attributes state = Attributes.builder(1).put("text", "x".repeat(characters)).build();
    Head head =
        new Head(
            new Head.Token(1, "first", 0),
            new StoredVersion(key, 1, NOON, "first", state),
            1,
            Head.Expiring.NONE,
            List.of(),
            List.of(),
            List.of());
    store.commit(List.of(new Commit(key, Head.NONE, head, List.of())), ANY);
    return writes.start(
        () ->
            new Write<>(
                List.of(key), Change.of(draft -> new Effect.Fence()), null, timing.deadline(), 0));
  }
}
