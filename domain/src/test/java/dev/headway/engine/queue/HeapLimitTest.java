package dev.headway.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.Engine;
import dev.headway.engine.TimingRig;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Write;
import dev.headway.errors.OverloadedException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The limit on the heap that the states of waiting writes take, which is an eighth of it. */
class HeapLimitTest extends TimingRig {
  private static final long LIMIT = Runtime.getRuntime().maxMemory() / 8;

  private final Engine engine =
      Engine.of(
          storage,
          timing,
          new Engine.Settings(
              0, 100, keys -> List.of(), (version, head, timeout) -> Optional.empty()));

  @Test
  void writesThatNobodyWaitsForAreRefusedBeyondTheLimitAndEachEndFreesItsShare() {
    for (int round = 0; round < 2; round++) {
      var admitted = List.of(start(LIMIT - 1), start(1));

      assertThat(failure(start(1)))
          .isInstanceOf(OverloadedException.class)
          .hasMessageContaining(" " + LIMIT / (1024 * 1024) + " MB");
      assertThat(admitted).map(this::failure).containsOnlyNulls();
    }
  }

  @Test
  void oneWriteIsAdmittedHoweverLargeItIsAndSoAreThoseThatHoldNoState() {
    assertThat(List.of(start(2 * LIMIT), start(0))).map(this::failure).containsOnlyNulls();
  }

  @Test
  void aWriteThatItsCallerWaitsForDoesNotCount() {
    var first = start(LIMIT);

    assertThat(engine.writes().run(holding(LIMIT))).isInstanceOf(Effect.Keep.class);
    assertThat(failure(first)).isNull();
  }

  private CompletableFuture<Effect> start(long heapBytes) {
    return engine.writes().start(() -> holding(heapBytes));
  }

  private Write<Effect> holding(long heapBytes) {
    return new Write<>(
        List.of(KEY), Change.of(draft -> new Effect.Keep()), null, timing.deadline(), heapBytes);
  }
}
