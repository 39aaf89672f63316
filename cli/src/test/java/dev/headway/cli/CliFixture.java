package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** A fresh table with a stream, and the command line in this process. */
abstract class CliFixture {
  record Wallet(String owner, BigDecimal balance) {}

  /** What a run came to. */
  record Result(int code, String out, String err) {
    List<String> lines() {
      return out.lines().toList();
    }

    List<String> field(String name) {
      return out.lines()
          .map(line -> Json.MAPPER.readTree(line).at("/" + name).asString(""))
          .toList();
    }
  }

  static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

  static LocalServer server;

  final String table = "t" + UUID.randomUUID();
  final Clients clients = new Clients(server.endpoint());
  final DynamoDbClient client = clients.open(Link.clear(), 8);
  volatile Instant now = NOON;
  final DynamoDbStorage storage =
      DynamoDbStorage.of(client, table)
          .withStream(clients.streams(Link.clear()))
          .withClock(() -> now)
          .ensureTable();
  final Headway headway = Headway.on(storage);
  final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
  String input = "";

  @BeforeAll
  static void start() {
    System.setProperty("aws.accessKeyId", "dummy");
    System.setProperty("aws.secretAccessKey", "dummy");
    server = LocalServer.moto();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void close() {
    headway.close();
    clients.close();
  }

  /** Gives a wallet versions with those balances, a day apart. */
  void write(String id, String... balances) {
    now = NOON;
    for (String balance : balances) {
      wallets.createOrUpdate(
          id,
          before -> new Wallet("ann", new BigDecimal(balance)),
          WriteOptions.defaults().withAuthor("bob").withReason("set " + balance));
      now = now.plus(Duration.ofDays(1));
      headway.flush();
    }
  }

  /** Runs a verb on the wallets. */
  Result wallets(String... args) {
    return onTable(
        Stream.concat(Stream.of("--type", "WALLET"), Stream.of(args)).toArray(String[]::new));
  }

  Result onTable(String... args) {
    return run(
        Stream.concat(
                Stream.of(
                    "--table",
                    table,
                    "--endpoint",
                    server.endpoint().toString(),
                    "--region",
                    "US-EAST-1"),
                Stream.of(args))
            .toArray(String[]::new));
  }

  Result run(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code =
        new Main(new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false))
            .run(args);
    return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  static void assertOneLine(Result result, int code, String... parts) {
    assertThat(result.err().lines())
        .singleElement()
        .asString()
        .startsWith("headway: ")
        .contains(parts);
    assertThat(result.out()).isEmpty();
    assertThat(result.code()).isEqualTo(code);
  }
}
