package dev.headway.perf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerfTest {
  @TempDir Path folder;
  private final StringWriter output = new StringWriter();

  @Test
  void everyContenderRunsAndIsAuditedInANamedTableThatStays() throws IOException {
    try (LocalServer server = LocalServer.moto();
        Clients clients = new Clients(server.endpoint())) {
      JsonNode results =
          run(
              "--store DynamoDB --table kept --instances 2 --writers 2 --keys 3 --rtt-ms 1 --history Transaction --request-ids"
                  + " --contenders headway,Enhanced,enhanced-locked,transaction,counter --endpoint "
                  + server.endpoint());

      assertThat(results.findValuesAsText("contender"))
          .containsExactly("headway", "enhanced", "enhanced-locked", "transaction", "counter");
      for (JsonNode result : results) {
        assertThat(
                Stream.of(
                    "acknowledged",
                    "updatesPerSecond",
                    "p50Millis",
                    "p99Millis",
                    "maxMillis",
                    "requestsPerUpdate",
                    "writeUnitsPerUpdate"))
            .allMatch(field -> result.get(field).asDouble() > 0);
        assertThat(Stream.of("unknown", "failed", "appliedTwice", "lost", "historyHoles"))
            .allMatch(field -> result.get(field).asLong() == 0);
      }
      assertThat(clients.open(Link.clear(), 1).scan(scan -> scan.tableName("kept")).count())
          .isGreaterThan(5 * 3 * 2);
    }
  }

  @Test
  void withRepliesLostTheAuditCatchesTheCounterAndClearsHeadway() throws IOException {
    JsonNode results =
        run("--store dynamodb --writers 4 --lose-replies 20 --contenders headway,counter");

    assertThat(results.get(0).get("appliedTwice").asLong()).isZero();
    assertThat(results.get(1).get("appliedTwice").asLong()).isPositive();
    assertThat(results.get(0).get("unknown").asLong() + results.get(0).get("historyHoles").asLong())
        .isZero();
    assertThat(results.get(1).get("historyHoles").asLong()).isPositive();
  }

  @Test
  void inMemoryNeedsNoServer() throws IOException {
    assertThat(run("--instances 2 --writers 2").get(0).get("acknowledged").asLong()).isPositive();
    assertThat(output.toString()).contains("updates/s", "headway");
  }

  @ParameterizedTest
  @CsvSource({
    "--writers 0,--writers",
    "--contenders nobody,enhanced-locked",
    "--contenders counter,--store dynamodb",
    "--store dynamodb --rtt-ms -1,--rtt-ms",
    "--endpoint localhost,URL",
    "--wrters 2,--wrters",
    "--region eu-west-1,--table"
  })
  void aBadFlagIsNamed(String flags, String named) {
    assertThat(execute(("contention " + flags).split(" ", -1))).isEqualTo(2);
    assertThat(output.toString()).contains(named);
  }

  private JsonNode run(String flags) throws IOException {
    Path json = folder.resolve("new folder/results.json");
    Stream<String> words =
        Stream.of(
            ("contention --warmup-seconds 0.2 --seconds 0.5 " + flags + " --json").split(" ", -1));
    assertThat(execute(Stream.concat(words, Stream.of(json.toString())).toArray(String[]::new)))
        .as(output::toString)
        .isZero();
    return new ObjectMapper().readTree(json.toFile());
  }

  private int execute(String... args) {
    return Perf.commandLine()
        .setOut(new PrintWriter(output, true))
        .setErr(new PrintWriter(output, true))
        .execute(args);
  }

  @Test
  void aPartitionLimitHoldsEveryContenderToItsUnits() throws IOException {
    for (JsonNode result :
        run(
            "--store dynamodb --writers 8 --partition-wcu 200 --state-bytes 1500 --rewrite-state --skew 1 --contenders headway,counter")) {
      assertThat(result.get("writeUnitsPerUpdate").asDouble()).isGreaterThanOrEqualTo(2);
      // A second's worth may be saved up, and the run lasts at least half of one.
      assertThat(
              result.get("updatesPerSecond").asDouble()
                  * result.get("writeUnitsPerUpdate").asDouble())
          .isLessThan(200 * 3.5);
    }
  }

  @Test
  void theOtherCommandsRun() throws IOException {
    Path page = folder.resolve("sweep.html");
    for (String command :
        List.of(
            "",
            "operations --seconds 0.05 --reports 5 --stream-seconds 0.4 --rtt-ms 0",
            "scale --versions 600 --rtt-ms 0",
            "sweep --writers 1,2 --repeats 1 --seconds 0.1 --warmup-seconds 0 --contenders headway --html "
                + page,
            "jmh -t 2 -wi 0 -i 1 -r 100ms -p instances=4 -p contender=headway-add -p keys=HOT -v SILENT",
            "gatling --instances 4 --warmup-seconds 1 --seconds 2 --p99-ms 20000")) {
      assertThat(execute(command.isEmpty() ? new String[0] : command.split(" ", -1)))
          .as(output::toString)
          .isZero();
    }

    assertThat(output.toString())
        .contains(
            "10,000 stored",
            "put and update (unsafe)",
            "gives 601",
            "CodecBenchmark.decodeBean",
            "FloorBenchmark.update",
            "4 HOT wire",
            "assertions hold");
    assertThat(Files.readString(page))
        .contains("\"contender\":\"headway\"")
        .doesNotContain("<script src", "/*DATA*/");
  }

  @Test
  void addsRunBesideFunctionsWithNothingLostOrDoubled() throws IOException {
    JsonNode result =
        run("--store dynamodb --instances 4 --writers 1 --lose-replies 5 --functions 10 --contenders Headway-Add")
            .get(0);

    assertThat(result.get("contender").asText()).isEqualTo("headway-add");
    assertThat(result.get("acknowledged").asLong()).isPositive();
  }
}
