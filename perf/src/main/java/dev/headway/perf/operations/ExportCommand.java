package dev.headway.perf.operations;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.wallets.HeadwayWallets;
import dev.headway.perf.wallets.Wallet;
import dev.headway.port.Storage;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** {@code perf/run export}. */
@Command(
    name = "export",
    description =
        "Times cli/run export --history in a 128 MB heap beside a bare scan, each in a new JVM, on dynalite.")
public final class ExportCommand extends PerfCommand {
  private static final String TABLE = "exported";
  private static final String HEAP = "-Xmx128m";

  @Option(names = "--versions", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int versions = 100_000;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "Which share them. Default: ${DEFAULT-VALUE}.")
  int records = 1000;

  @Option(names = "--repeats", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int repeats = 3;

  /** Scans the table at an endpoint, and prints nothing. */
  static final class BareScan {
    private BareScan() {}

    public static void main(String[] args) {
      try (DynamoDbClient client =
          new Clients(URI.create(args[0])).aim(DynamoDbClient.builder()).build()) {
        client
            .scanPaginator(scan -> scan.tableName(TABLE).consistentRead(true))
            .forEach(page -> {});
      }
    }
  }

  @Override
  public Integer call() {
    Flags.check(
        records > 0 && records <= versions && versions <= 10_000_000,
        "--records must be from 1 to --versions, and that at most 10000000");
    Flags.checkRepeats(repeats);
    try (LocalServer server = LocalServer.dynalite();
        Clients clients = new Clients(server.endpoint())) {
      progress("Writing " + versions + " versions");
      write(DynamoDbStorage.of(clients.open(Link.clear(), 100), TABLE).ensureTable());
      String endpoint = server.endpoint().toString();
      out()
          .print(
              Comparison.of(
                      "export " + versions,
                      () ->
                          run(
                              versions,
                              output().resolve("../../cli/run").toString(),
                              "export",
                              "--history",
                              "--rate",
                              "0",
                              "--table",
                              TABLE,
                              "--type",
                              HeadwayWallets.TYPE,
                              "--endpoint",
                              endpoint,
                              "--region",
                              "us-east-1"),
                      "bare scan",
                      () ->
                          run(
                              0,
                              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                              HEAP,
                              "-XX:+UseSerialGC",
                              "-cp",
                              System.getProperty("java.class.path"),
                              BareScan.class.getName(),
                              endpoint))
                  .run(repeats));
      out().flush();
    }
    return 0;
  }

  private void write(Storage storage) {
    try (Headway headway = Headway.builder(storage).timeout(Duration.ofMinutes(5)).build()) {
      Records<Wallet> wallets = headway.records(HeadwayWallets.TYPE, Wallet.class);
      int each = (versions + records - 1) / records;
      for (int first = 0; first < versions; first += ScaleCommand.AT_ONCE) {
        IntStream.range(first, Math.min(versions, first + ScaleCommand.AT_ONCE))
            .mapToObj(
                i ->
                    wallets
                        .async()
                        .createOrUpdate(
                            "w" + i / each, before -> new Wallet(i, null), WriteOptions.defaults()))
            .toList()
            .forEach(CompletableFuture::join);
      }
    }
  }

  private static void run(long lines, String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_OPTS",
                HEAP,
                "AWS_ACCESS_KEY_ID",
                "dummy",
                "AWS_SECRET_ACCESS_KEY",
                "dummy",
                "AWS_EC2_METADATA_DISABLED",
                "true"));
    try {
      Process process = builder.start();
      long written = process.inputReader().lines().count();
      if (process.onExit().join().exitValue() != 0 || written != lines) {
        throw new IllegalStateException(
            command[0] + " failed, or wrote " + written + " lines and not " + lines);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
