package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.TimingRig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Deletions that are made a second time, once late writes have landed. */
class LateDeletionsTest extends TimingRig {
  @Test
  void beyondAThousandThatAreWaitingTheCallerWaitsForTheSecondItself() {
    LateDeletions deletions = new LateDeletions(timing);
    AtomicInteger earlier = new AtomicInteger();
    List<Long> times = new ArrayList<>();
    IntStream.range(0, 1000).forEach(i -> deletions.nowAndLater("c1", earlier::incrementAndGet));
    assertThat(millis()).isZero();

    deletions.nowAndLater("c1", () -> times.add(millis()));

    assertThat(times).containsExactly(0L, 500L);
    deletions.flush(timing.deadline());
    assertThat(earlier).hasValue(2000);
  }
}
