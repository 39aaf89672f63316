package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, in a process with an environment of its own. */
@Tag("jar")
class JarTest extends CliFixture {
  @TempDir Path home;

  @Test
  void aClosedPipeEndsItQuietly() throws Exception {
    wallets.create("w1", new Wallet("a".repeat(200_000), BigDecimal.ONE));

    for (List<String> verb : List.of(List.of("export"), List.of("tail", "--from-start"))) {
      Process process =
          start(
              server.endpoint(),
              Map.of(
                  "AWS_DEFAULT_REGION",
                  "us-east-1",
                  "AWS_ACCESS_KEY_ID",
                  "dummy",
                  "AWS_SECRET_ACCESS_KEY",
                  "dummy"),
              verb);
      assertThat(process.getInputStream().read()).isEqualTo('{');
      process.getInputStream().close();

      assertThat(process.errorReader().lines()).allMatch(line -> line.startsWith("Following"));
      assertThat(process.waitFor()).isZero();
    }
  }

  @Test
  void aNamedProfileOutranksTheEnvironmentAndDeniedAccessGetsOneLine() throws Exception {
    Files.writeString(
        home.resolve("config"),
        "[profile ops]\nregion = eu-west-1\naws_access_key_id = OPS\naws_secret_access_key = dummy\n");
    List<String> signatures = new CopyOnWriteArrayList<>();
    HttpServer denying =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    denying.createContext(
        "/",
        exchange -> {
          signatures.add(exchange.getRequestHeaders().getFirst("Authorization"));
          byte[] body = "{\"__type\":\"AccessDeniedException\",\"message\":\"no\"}".getBytes(UTF_8);
          exchange.sendResponseHeaders(400, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    denying.start();
    try {
      URI endpoint = URI.create("http://127.0.0.1:" + denying.getAddress().getPort());
      Map<String, String> keys =
          Map.of("AWS_ACCESS_KEY_ID", "ENV", "AWS_SECRET_ACCESS_KEY", "dummy");

      assertOneLine(
          finish(start(endpoint, keys, List.of("get", "w1", "--profile", "ops"))),
          3,
          "access is denied");
      assertThat(signatures).singleElement().asString().contains("OPS/", "/eu-west-1/");
      assertOneLine(
          finish(start(endpoint, keys, List.of("get", "w1", "--profile", "none"))),
          2,
          "no profile none");
      assertOneLine(finish(start(endpoint, keys, List.of("get", "w1"))), 2, "no region");
      assertOneLine(
          finish(start(endpoint, Map.of(), List.of("get", "w1", "--region", "us-east-1"))),
          3,
          "no AWS credentials");
    } finally {
      denying.stop(0);
    }
  }

  private Process start(URI endpoint, Map<String, String> variables, List<String> args)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-jar",
                        "target/headway.jar",
                        "--table",
                        table,
                        "--type",
                        "WALLET",
                        "--endpoint",
                        endpoint.toString()),
                    args.stream())
                .toList());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_CONFIG_FILE",
                home.resolve("config").toString(),
                "AWS_SHARED_CREDENTIALS_FILE",
                home.resolve("credentials").toString()));
    builder.environment().putAll(variables);
    return builder.start();
  }

  private static Result finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }
}
