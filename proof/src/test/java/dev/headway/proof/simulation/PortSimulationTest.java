package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.proof.Pass;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulation with faults at the ports. A world repeats exactly from its seed. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class PortSimulationTest {
  private static final int OPERATIONS_PER_WORLD = 300;

  private final Tally tally = new Tally();

  @Test
  @Tag("sweep")
  void noWorldBreaksAPromise() {
    Long chosen = Long.getLong("headway.seed");
    if (chosen != null) {
      System.out.println(run(chosen));
      runMixed(chosen);
      return;
    }
    LongStream.range(0, Pass.size(100, 3000)).parallel().forEach(this::run);

    tally.assertReached(
        EnumSet.allOf(Fault.class),
        "combined commit",
        "Conflicted",
        "Claimed",
        "conflict with its own first attempt",
        "another writer's entries finished",
        "told UNKNOWN",
        "told NOT_APPLIED",
        "told REFUSED",
        "replay APPLIED",
        "replay REFUSED",
        "settled as Applied",
        "settled as NotApplied",
        "unknown for good");
    tally.assertReached(Set.of(), UsersCode.BRANCHES.toArray(String[]::new));
    tally.assertReached(Set.of(), AddBranches.ALL);
    tally.assertReached(Set.of(), Replies.BRANCHES);
    tally.assertReached(Set.of(), "mended EXPIRED");

    // It is too rare for a short pass; NestedWritesTest stages it.
    assertThat(tally.get(UsersCode.CYCLE)).isGreaterThanOrEqualTo(Pass.size(0, 1));
    assertThat(tally.get(Tally.OPERATIONS)).isGreaterThan(Pass.size(15_000, 900_000));
    assertThat(tally.faults()).isGreaterThan(Pass.size(1000, 10_000));
  }

  @Test
  @Tag("sweep")
  void noWorldOfMixedDeploymentsBreaksAPromise() {
    LongStream.range(0, Pass.size(60, 1500)).parallel().forEach(this::runMixed);

    tally.assertReached(
        Set.of(Fault.LOST_REPLY, Fault.LATE_DELIVERY, Fault.DEATH), MixedWorld.BRANCHES);
    assertThat(tally.get("refused without its index")).isPositive();
  }

  /**
   * 1559: a repeated transfer reads one record's marker before its first attempt lands, and one
   * after. A change to the engine can move a world past its race, so the contract kit stages each
   * of these too.
   */
  @ParameterizedTest
  @ValueSource(longs = {1559})
  void aSeedThatOnceFoundAFaultPasses(long seed) {
    assertThat(run(seed)).isNotEmpty();
  }

  @Test
  void aWorldRepeatsExactlyFromItsSeed() {
    assertThat(run(7)).isEqualTo(run(7)).isNotEqualTo(run(8));
  }

  private String run(long seed) {
    PortStage stage = new PortStage(seed, tally);
    World world = new World(stage, seed, faultRate(seed), tally);
    check(
        seed, stage, () -> world.run(OPERATIONS_PER_WORLD * (Math.floorMod(seed, 4) == 3 ? 3 : 1)));
    return world.history();
  }

  private void runMixed(long seed) {
    PortStage stage = new PortStage(seed, tally);
    check(
        seed,
        stage,
        () ->
            new MixedWorld(stage, seed, faultRate(seed), tally)
                .run(OPERATIONS_PER_WORLD, seed % 2 == 0));
  }

  private static double faultRate(long seed) {
    return List.of(0.01, 0.05, 0.15).get(Math.floorMod(seed, 3));
  }

  private static void check(long seed, PortStage stage, Runnable world) {
    try {
      world.run();
      stage.quiesce();
      assertThat(stage.scheduler.uncaught()).isEmpty();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "seed " + seed + " failed; repeat it with: proof/run --seed " + seed + "\n" + e, e);
    }
  }
}
