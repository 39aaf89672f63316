package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/** A port call repeats no request that failed, and its requests share its timeout. */
class OneAttemptTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration ROUND_TRIP = Duration.ofMillis(4);
  private static final Link DELAY = Faults.delay(ROUND_TRIP);
  private static final RecordKey WALLET = new RecordKey("WALLET", "w1");
  private static final RecordKey DEVICE =
      new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", "");
  private static final RecordKey CHAT = RecordKey.conversation("c1");
  private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final List<Duration> timeouts = new ArrayList<>();
  private final DynamoDbStorage storage = table.storage(recording());

  @BeforeEach
  void delay() {
    table.network = DELAY;
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void headsInSeveralBatches() {
    List<RecordKey> keys =
        IntStream.range(0, 250).mapToObj(i -> new RecordKey("WALLET", "w" + i)).toList();

    assertThat(storage.versions().heads(keys, TIMEOUT)).hasSize(250);

    assertSharedBy(3);
  }

  @Test
  void aClaimThatFindsNoHead() {
    assertThat(storage.versions().claim(WALLET, TIMEOUT)).isEqualTo(Head.NONE);

    assertSharedBy(2);
  }

  @Test
  void pagesOfOtherCodesItems() {
    table.put("WALLET#w1", "REQUEST#a", Map.of());
    table.put("WALLET#w1", "REQUEST#b", Map.of());

    assertThat(storage.versions().allMarkers(WALLET, null, 1, TIMEOUT).items()).isEmpty();

    assertSharedBy(2);
  }

  @Test
  void theSearchForTheHighestUnpaddedVersion() {
    table.put("WALLET#w1", "v1", Map.of());
    DynamoDbStorage unpadded = storage.withLayout(TableLayout.defaults().withUnpaddedVersions());

    assertThat(unpadded.versions().versions(WALLET, Long.MAX_VALUE, 1, 1, TIMEOUT).items())
        .hasSize(1);

    assertSharedBy(2);
  }

  @Test
  void theCheckBeforeATimelinesFirstReport() {
    StoredReport report =
        new StoredReport(DEVICE, StoredReport.Place.firstAt(NOON), Attributes.EMPTY, 0);

    assertThat(storage.versions().put(report, TIMEOUT)).isTrue();

    assertSharedBy(2);
  }

  @Test
  void aCommitThatDeletesATimelinesOldHead() {
    Commit commit = new Commit(DEVICE, Head.NONE, fence(), List.of());

    assertThat(storage.versions().commit(List.of(commit), TIMEOUT))
        .isEqualTo(new CommitResult.Committed());

    assertSharedBy(2);
  }

  @Test
  void aPurge() {
    assertThat(storage.conversations().purge(CHAT, TIMEOUT)).isTrue();

    assertSharedBy(6);
  }

  @Test
  void aTouchIsCorrectedOnceAndThenLeftToTheCaller() {
    table.put("CONVERSATION#c1", "METADATA", Map.of("GSI1PK", fromS("USER#ann")));
    AtomicInteger rewrites = new AtomicInteger();
    Link otherCode =
        (request, next) -> {
          table.set(
              "CONVERSATION#c1",
              "METADATA",
              "lastActivity",
              fromS("day " + rewrites.incrementAndGet()));
          return next.send(request);
        };
    table.network = DELAY.then(otherCode);

    assertThatThrownBy(() -> storage.conversations().touch(CHAT, "ann", NOON, Instant.MIN, TIMEOUT))
        .isInstanceOf(StoreUnavailableException.class);

    // Dynalite gives no item with a failed condition, so a read follows each write.
    assertSharedBy(4);
  }

  @Test
  void aBatchReadThatSettlesNoKeyIsNotRepeated() {
    table.network = Faults.leaveUnprocessed(key -> true);

    assertThatThrownBy(() -> storage.versions().heads(List.of(WALLET, DEVICE), TIMEOUT))
        .isInstanceOf(StoreUnavailableException.class);

    assertSharedBy(1);
  }

  /** Each request has waited for the injected delay, so the next has at least that much less. */
  private void assertSharedBy(int requests) {
    assertThat(timeouts).hasSize(requests).startsWith(TIMEOUT);
    for (int i = 1; i < requests; i++) {
      assertThat(timeouts.get(i)).isLessThanOrEqualTo(timeouts.get(i - 1).minus(ROUND_TRIP));
    }
  }

  private static Head fence() {
    return new Head(
        new Head.Token(0, "a", 0), null, 1, Head.Expiring.NONE, List.of(), List.of(), List.of());
  }

  private DynamoDbClient recording() {
    return (DynamoDbClient)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DynamoDbClient.class},
            (proxy, method, args) -> {
              if (args != null && args[0] instanceof DynamoDbRequest request) {
                timeouts.add(
                    request.overrideConfiguration().orElseThrow().apiCallTimeout().orElseThrow());
              }
              try {
                return method.invoke(table.client, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
