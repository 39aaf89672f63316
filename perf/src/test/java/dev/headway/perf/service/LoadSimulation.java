package dev.headway.perf.service;

import static io.gatling.javaapi.core.CoreDsl.constantUsersPerSec;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.rampUsersPerSec;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;

import io.gatling.app.Gatling;
import io.gatling.javaapi.core.Assertion;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.prefs.Preferences;

/** Gatling's side of {@code perf/run gatling}, which starts it in a JVM of its own. */
public class LoadSimulation extends Simulation {
  public static void main(String[] args) {
    Preferences versionCheck = Preferences.userRoot().node("/io/gatling/latestVersion");
    versionCheck.putBoolean("lastCheckSuccess", false);
    versionCheck.putLong(
        "lastCheckTimestamp", Instant.parse("2999-01-01T00:00:00Z").toEpochMilli());
    Gatling.main(
        new String[] {"--simulation", LoadSimulation.class.getName(), "--results-folder", args[0]});
  }

  @SuppressWarnings("this-escape") // Gatling's DSL is called from the constructor.
  public LoadSimulation() {
    List<PopulationBuilder> populations = new ArrayList<>();
    List<Assertion> assertions = new ArrayList<>();
    Duration warmup = Duration.parse(System.getProperty("warmup"));
    for (String name : System.getProperty("scenarios").split(",", -1)) {
      Scenario scenario = Scenario.valueOf(name);
      int arrivals = Integer.getInteger("rate");
      populations.add(
          calls(scenario, scenario + " warm-up")
              .injectOpen(rampUsersPerSec(1).to(arrivals).during(warmup))
              .andThen(
                  calls(scenario, scenario.toString())
                      .injectOpen(
                          constantUsersPerSec(arrivals)
                              .during(Duration.parse(System.getProperty("steady")))
                              .randomized())));
      assertions.add(details(scenario.toString()).failedRequests().count().is(0L));
      assertions.add(
          details(scenario.toString()).responseTime().percentile(99).lt(Integer.getInteger("p99")));
    }
    setUp(populations)
        .protocols(
            http.baseUrl(System.getProperty("service"))
                .shareConnections()
                .disableWarmUp()
                .disableCaching())
        .assertions(assertions);
  }

  private static ScenarioBuilder calls(Scenario scenario, String name) {
    return scenario(name)
        .exec(
            http(name)
                .post(
                    session ->
                        "/"
                            + scenario
                            + "/"
                            + ThreadLocalRandom.current().nextInt(scenario.keys())));
  }
}
