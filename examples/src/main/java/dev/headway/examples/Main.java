package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.Storage;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/**
 * Runs every example: in memory, on a server with {@code --endpoint URL}, or on AWS with {@code
 * --table NAME}.
 */
public final class Main {
  private Main() {}

  /** Runs them. */
  public static void main(String[] args) {
    if (args.length == 0) {
      run(InMemoryStorage.create().withStream());
    } else if (args.length == 2 && args[0].equals("--endpoint")) {
      try (DynamoDbClient client = local(DynamoDbClient.builder(), args[1]).build();
          DynamoDbStreamsClient streams = local(DynamoDbStreamsClient.builder(), args[1]).build()) {
        String table = "examples-" + UUID.randomUUID();
        QuickStart.run(client, table);
        run(DynamoDbStorage.of(client, table).withStream(streams));
      }
    } else if (args.length == 2 && args[0].equals("--table")) {
      try (DynamoDbClient client = DynamoDbClient.create();
          DynamoDbStreamsClient streams = DynamoDbStreamsClient.create()) {
        run(DynamoDbStorage.of(client, args[1]).withStream(streams));
      }
    } else {
      System.err.println(
          "Give no argument, --endpoint URL, or --table NAME for a new table on AWS.");
      System.exit(2);
    }
  }

  private static void run(Storage storage) {
    System.out.println(String.join("\n", report(storage)));
  }

  /** Returns what the examples have to say. Their ids are fixed, so the storage must be new. */
  static List<String> report(Storage storage) {
    List<String> lines = new ArrayList<>();
    try (Headway headway = Headway.on(storage)) {
      Bank.run(headway, lines::add);
      Fleet.run(headway, lines::add);
      Chat.run(headway, lines::add);
      Assistant.run(headway, lines::add);
      Shop.run(headway, lines::add);
      Payments.run(headway, lines::add);
      DepositHandler handler = new DepositHandler(headway);
      handler.open("lambda");
      lines.add("handler: deposited " + handler.handle("lambda", 5, "order 1"));
    }
    Ecosystem.run(storage, lines::add);
    return lines;
  }

  private static <B extends AwsClientBuilder<B, ?>> B local(B builder, String endpoint) {
    return builder
        .endpointOverride(URI.create(endpoint))
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")));
  }
}
