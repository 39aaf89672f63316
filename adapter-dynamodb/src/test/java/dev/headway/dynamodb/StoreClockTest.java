package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import dev.headway.testbed.network.Faults;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.utils.DateUtils;

/** The table's time, as learned from its replies. */
class StoreClockTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration AHEAD = Duration.ofMinutes(10);

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final DynamoDbStorage storage = table.storage(table.client);

  private Instant wall = Instant.parse("2030-01-01T00:00:00.250Z");
  private long nanos;
  private final StoreClock clock = new StoreClock(() -> wall, () -> nanos);
  private int requests;

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void callersAndCopiesShareOneRead() {
    table.network = Faults.shiftDate(AHEAD).then(Faults.delay(Duration.ofMillis(50)));
    List<Storage> copies =
        List.of(
            storage,
            storage.withLayout(TableLayout.defaults()),
            storage.withHistory(HistoryMode.TRANSACTION),
            storage.metered(capacity -> {}));

    copies.stream()
        .map(
            copy ->
                CompletableFuture.runAsync(
                    () -> copy.syncClock(TIMEOUT), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(table.meter.requests()).isEqualTo(Map.of("GetItem", 1L));
    copies.forEach(copy -> assertAhead(copy, AHEAD));
  }

  @Test
  void anyReplyTellsTheTime() {
    table.network = Faults.shiftDate(AHEAD.negated());
    storage.ensureTable();
    table.meter.reset();

    storage.syncClock(TIMEOUT);

    assertAhead(storage, AHEAD.negated());
    assertThat(table.meter.requestCount()).isZero();
  }

  @Test
  void anErrorTellsTheTimeOnlyIfItHasADate() {
    table.network = Faults.refuse("ThrottlingException");
    assertThatThrownBy(() -> storage.syncClock(TIMEOUT))
        .isInstanceOf(StoreUnavailableException.class);

    table.network = Faults.shiftDate(AHEAD).then(table.network);
    storage.syncClock(TIMEOUT);

    assertAhead(storage, AHEAD);
  }

  @Test
  void aServerWithoutDatesIsAskedOnce() {
    table.network = (request, next) -> next.send(request).withDate(null);

    storage.syncClock(TIMEOUT);
    storage.syncClock(TIMEOUT);

    assertAhead(storage, Duration.ZERO);
    assertThat(table.meter.requestCount()).isEqualTo(1);
  }

  @Test
  void aGivenClockIsTrustedWithoutARequest() {
    Storage fixed =
        storage.withClock(() -> wall).withHistory(HistoryMode.TRANSACTION).metered(capacity -> {});

    fixed.syncClock(TIMEOUT);

    assertThat(fixed.clock().instant()).isEqualTo(wall);
    assertThat(table.meter.requestCount()).isZero();
  }

  @Test
  void aSystemClockWithinAMinuteIsUsedAsItIs() {
    sync(Duration.ofSeconds(55));

    assertThat(clock.instant()).isEqualTo(wall);
  }

  @Test
  void theCorrectionDoesNotFollowTheHeadersRounding() {
    sync(AHEAD);
    for (int i = 0; i < 30; i++) {
      Instant before = clock.instant();
      pass(Duration.ofMillis(130));
      reply(clock.read(), wall.plus(AHEAD));

      assertThat(clock.instant())
          .isAfter(before)
          .isCloseTo(wall.plus(AHEAD), within(1, ChronoUnit.SECONDS));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplyThatStallsOrMeetsAFreezeGivesNoOffset(boolean frozen) {
    sync(Duration.ZERO);
    StoreClock.Reading sent = clock.read();
    Instant written = wall;
    wall = wall.plus(AHEAD);
    nanos += frozen ? 0 : AHEAD.toNanos();

    reply(sent, written);

    assertThat(clock.instant()).isEqualTo(wall);
  }

  @ParameterizedTest
  @ValueSource(ints = {-20, 20})
  void aJumpOfTheWallClockCostsOneReadAndIdlingNone(int minutes) {
    sync(Duration.ZERO);
    pass(Duration.ofDays(1));
    sync(Duration.ZERO);
    assertThat(requests).isEqualTo(1);

    Instant right = wall;
    wall = wall.plus(Duration.ofMinutes(minutes));
    sync(Duration.ofMinutes(-minutes));
    sync(Duration.ofMinutes(-minutes));

    assertThat(requests).isEqualTo(2);
    assertThat(clock.instant()).isCloseTo(right, within(1, ChronoUnit.SECONDS));
  }

  private void pass(Duration time) {
    wall = wall.plus(time);
    nanos += time.toNanos();
  }

  private void sync(Duration serverAhead) {
    clock.sync(
        TIMEOUT,
        left -> {
          requests++;
          reply(clock.read(), wall.plus(serverAhead));
        });
  }

  private void reply(StoreClock.Reading sent, Instant date) {
    clock.observe(
        sent,
        SdkHttpResponse.builder().putHeader("Date", DateUtils.formatRfc822Date(date)).build(),
        true);
  }

  private static void assertAhead(Storage storage, Duration ahead) {
    assertThat(storage.clock().instant())
        .isCloseTo(Instant.now().plus(ahead), within(5, ChronoUnit.SECONDS));
  }
}
