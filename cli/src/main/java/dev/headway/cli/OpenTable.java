package dev.headway.cli;

import dev.headway.Headway;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.NotFoundException;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** The table of one run, with handles that take states as they are stored. */
final class OpenTable implements AutoCloseable {
  /** One for each segment of a scan, and some for other requests. */
  private static final int CONNECTIONS = 80;

  private static final Codec<Attributes> AS_STORED =
      new Codec<>() {
        @Override
        public Attributes encode(Attributes value) {
          return value;
        }

        @Override
        public Attributes decode(Attributes attributes) {
          return attributes;
        }

        @Override
        public Attributes upgrade(Attributes stored) {
          return stored;
        }
      };

  final DynamoDbStorage storage;
  final Headway headway;

  private final Subject subject;
  private final String name;
  private final SdkHttpClient http;
  private final DynamoDbClient client;

  OpenTable(Main flags, boolean withStream) {
    this.subject = flags.subject;
    this.name = flags.connection.table();
    Duration timeout = flags.connection.timeout();
    Consumer<AwsClientBuilder<?, ?>> target = flags.connection.target();
    this.http = Apache5HttpClient.builder().maxConnections(CONNECTIONS).build();
    this.client = DynamoDbClient.builder().httpClient(http).applyMutation(target::accept).build();
    DynamoDbStorage plain = flags.layout.applyTo(DynamoDbStorage.of(client, name));
    this.storage =
        withStream
            ? plain.withStream(
                DynamoDbStreamsClient.builder()
                    .httpClient(http)
                    .applyMutation(target::accept)
                    .build())
            : plain;
    this.headway = Headway.builder(storage).timeout(timeout).build();
  }

  Records<Attributes> records() {
    return headway.records(subject.type(), AS_STORED);
  }

  /** Returns a record's last version, even one that deleted or erased it. */
  Optional<Version<Attributes>> lastVersion(String id) {
    return records().history(id).newestFirst().page(1).items().stream().findFirst();
  }

  /** Returns the same, or throws if there never was such a record. */
  Version<Attributes> existing(String id) {
    return lastVersion(id).orElseThrow(() -> subject.notFound(id, "it does not exist"));
  }

  /** Returns the version that was current at that time, or throws. */
  Version<Attributes> asOf(String id, Instant time) {
    return records()
        .asOf(id, time)
        .orElseThrow(
            () ->
                new NotFoundException(
                    subject.type()
                        + "#"
                        + existing(id).id()
                        + ": it did not exist or was deleted at "
                        + time
                        + "; see its history",
                    null));
  }

  Timeline<Attributes> timelines() {
    return headway.timeline(subject.type(), AS_STORED, TimelineOptions.defaults());
  }

  Conversations<Attributes> conversations() {
    return headway.conversations(AS_STORED, ConversationOptions.defaults());
  }

  Inbox<Attributes> inbox() {
    return conversations().of(subject.owner());
  }

  /**
   * Returns DynamoDB's count of the table's items, which can be six hours old; empty if it
   * describes no such table.
   */
  OptionalLong approximateItems() {
    try {
      return OptionalLong.of(
          Objects.requireNonNullElse(
              client
                  .describeTable(
                      request ->
                          request
                              .tableName(name)
                              .overrideConfiguration(
                                  settings -> settings.apiCallTimeout(Duration.ofSeconds(2))))
                  .table()
                  .itemCount(),
              0L));
    } catch (SdkException notAllowedOrAbsent) {
      return OptionalLong.empty();
    }
  }

  /** Returns the table's name and region. */
  @Override
  public String toString() {
    return name + " in " + client.serviceClientConfiguration().region();
  }

  @Override
  public void close() {
    try (http;
        client) {
      headway.close();
    }
  }
}
