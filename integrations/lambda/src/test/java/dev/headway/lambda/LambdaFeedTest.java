package dev.headway.lambda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import com.amazonaws.services.lambda.runtime.events.models.dynamodb.StreamViewType;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.dynamodb.TableLayout;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.Subscription;
import dev.headway.port.ChangeStream;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Reply;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The handler on events that Lambda's own deserializer makes of a server's stream. */
class LambdaFeedTest {
  record Payment(
      BigDecimal amount, Set<String> tags, List<Boolean> flags, Map<String, String> more) {}

  private static final LocalServer SERVER = LocalServer.moto();

  private final Clients clients = new Clients(SERVER.endpoint());
  private final List<ObjectNode> replies = new CopyOnWriteArrayList<>();
  private final DynamoDbStorage storage =
      DynamoDbStorage.of(clients.open(Link.clear(), 4), "t" + UUID.randomUUID())
          .withStream(
              clients.streams(
                  (request, next) -> {
                    Reply reply = next.send(request);
                    replies.add(reply.json());
                    return reply;
                  }))
          .ensureTable();
  private final Headway headway = Headway.on(storage);
  private final Records<Payment> payments = headway.records("PAYMENT", Payment.class);
  private final List<Version<Payment>> seen = new ArrayList<>();
  private final List<Version<Payment>> written = new ArrayList<>();

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @BeforeEach
  void write() {
    for (String amount : List.of("1.50", "2", "3")) {
      written.add(
          payments.createOrUpdate(
              "p1",
              before -> new Payment(new BigDecimal(amount), Set.of("a"), List.of(), Map.of())));
    }
    headway.flush();
  }

  @AfterEach
  void close() {
    headway.close();
    clients.close();
  }

  @Test
  void byDefaultAFailureFailsTheBatch() {
    assertThatThrownBy(() -> failingAt(2).handleRequest(event(), null))
        .isInstanceOf(FunctionFailedException.class);

    assertThat(seen).isEqualTo(written.subList(0, 1));
  }

  @Test
  void aPartialFailureNamesTheRecordFromWhichLambdaGoesOn() {
    DynamodbEvent event = event();

    List<StreamsEventResponse.BatchItemFailure> failures =
        failingAt(2).reportingBatchItemFailures().handleRequest(event, null).getBatchItemFailures();

    assertThat(failures).hasSize(1);
    assertThat(seen).hasSize(1);
    event.setRecords(
        event.getRecords().stream()
            .dropWhile(
                record ->
                    !record
                        .getDynamodb()
                        .getSequenceNumber()
                        .equals(failures.get(0).getItemIdentifier()))
            .toList());
    assertThatThrownBy(() -> failingAt(2).reportingBatchItemFailures().handleRequest(event, null))
        .isInstanceOf(FunctionFailedException.class);
    assertThat(failingAt(0).handleRequest(event, null).getBatchItemFailures()).isEmpty();
    assertThat(seen).isEqualTo(written);
  }

  @Test
  void attemptsAreCountedAcrossInvocations() {
    LambdaFeed feed =
        LambdaFeed.of(
            storage,
            failing(2)
                .onFailure(
                    failure ->
                        failure.attempts() < 3
                            ? FeedFailure.Action.RETRY
                            : FeedFailure.Action.SKIP));
    DynamodbEvent event = event();

    IntStream.range(0, 2)
        .forEach(
            i ->
                assertThatThrownBy(() -> feed.handleRequest(event, null))
                    .isInstanceOf(FunctionFailedException.class));

    assertThat(feed.handleRequest(event, null).getBatchItemFailures()).isEmpty();
    assertThat(seen).endsWith(written.get(2));
  }

  @Test
  void theRestOfABatchIsLeftBeforeTheFunctionTimesOut() {
    Context nearlyOver =
        (Context)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Context.class},
                (proxy, method, args) -> 999);
    DynamodbEvent event = event();

    assertThat(
            failingAt(0)
                .reportingBatchItemFailures()
                .handleRequest(event, nearlyOver)
                .getBatchItemFailures())
        .map(StreamsEventResponse.BatchItemFailure::getItemIdentifier)
        .containsExactly(event.getRecords().get(1).getDynamodb().getSequenceNumber());
  }

  @Test
  void aStreamWithoutOldImagesAndAnotherKindOfEventAreRefused() {
    DynamodbEvent event = event();
    event
        .getRecords()
        .forEach(record -> record.getDynamodb().setStreamViewType(StreamViewType.NEW_IMAGE));
    LambdaFeed feed =
        LambdaFeed.of(storage, failing(0).onFailure(failure -> FeedFailure.Action.SKIP));

    assertThatThrownBy(() -> feed.handleRequest(event, null))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("needs NEW_AND_OLD_IMAGES");
    assertThatThrownBy(
            () ->
                LambdaFeed.of(
                        storage.withLayout(TableLayout.defaults().withKeys("id", "part")),
                        failing(0))
                    .handleRequest(event(), null))
        .hasMessageContaining("[PK, SK]");
    assertThatThrownBy(() -> feed.handleRequest(new DynamodbEvent(), null))
        .hasMessageContaining("trigger");
  }

  @Test
  void everyChangeOfABatchIsDelivered() {
    Subscription subscription = payments.onChange(change -> seen.add(change.version()));

    LambdaFeed feed = LambdaFeed.of(storage, subscription).reportingBatchItemFailures();

    DynamodbEvent event = event();
    Context context = null;
    StreamsEventResponse response = feed.handleRequest(event, context);

    assertThat(response.getBatchItemFailures()).isEmpty();
    assertThat(seen).isEqualTo(written);
  }

  private LambdaFeed failingAt(long number) {
    return LambdaFeed.of(storage, failing(number));
  }

  private Subscription failing(long number) {
    return payments.onChange(
        change -> {
          if (change.version().number() == number) {
            throw new IOException("no queue");
          }
          seen.add(change.version());
        });
  }

  private DynamodbEvent event() {
    ChangeStream stream = storage.changes().orElseThrow();
    Duration timeout = Duration.ofSeconds(30);
    String name = stream.current(timeout);
    assertThat(
            stream.read(
                stream.open(
                    name,
                    stream.shards(name, null, timeout).items().get(0).id(),
                    ChangeStream.Start.OLDEST,
                    timeout),
                timeout))
        .isPresent();
    return LambdaEventSerializers.serializerFor(DynamodbEvent.class, getClass().getClassLoader())
        .fromJson(replies.get(replies.size() - 1).retain("Records").toString());
  }
}
