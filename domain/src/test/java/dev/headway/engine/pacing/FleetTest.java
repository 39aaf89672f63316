package dev.headway.engine.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fleets of instances that contend, on simulated time. One record takes one commit a round trip at
 * most.
 */
@Tag("sweep")
class FleetTest {
  @ParameterizedTest(name = "{0} instances of {1} writers on {2} records")
  @CsvSource({
    "2,1,1,0.88,3.2",
    "16,1,1,0.85,7",
    "64,1,1,0.75,10",
    "4,16,1,14,0.3",
    "4,16,3,9,1.2",
    "4,1,200,1.9,2.8"
  })
  void turnsAndHistoryCostLittle(
      int instances, int writers, int keys, double leastRate, double mostRequests) {
    SimulatedFleet.Result result =
        new SimulatedFleet(instances, 1).run(writers, keys, writers > 1 ? 300 : 800);

    assertThat(result.updatesPerRoundTrip()).isGreaterThan(leastRate);
    assertThat(result.requestsPerUpdate()).isLessThan(mostRequests);
    assertThat(result.smallestShare()).isGreaterThan(instances > 4 ? 0 : 0.6);
  }

  @ParameterizedTest(name = "{0} instances of {1} writers on {2} records, with {3}% adds")
  @CsvSource({
    "16,1,1,100,15,2.2",
    "4,16,1,100,58,0.2",
    "4,1,200,100,3.4,1.6",
    "16,1,1,90,1.5,3.8",
    "4,1,200,90,1.9,2.5"
  })
  void addsNeedNoTurns(
      int instances, int writers, int keys, int addPercent, double leastRate, double mostRequests) {
    SimulatedFleet.Result result =
        new SimulatedFleet(instances, 1)
            .adding(addPercent)
            .run(writers, keys, keys == 1 && addPercent == 100 ? 80 : 600);

    assertThat(result.updatesPerRoundTrip()).isGreaterThan(leastRate);
    assertThat(result.requestsPerUpdate()).isLessThan(mostRequests);
  }
}
