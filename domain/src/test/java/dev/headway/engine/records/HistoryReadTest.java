package dev.headway.engine.records;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.VersionCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.records.History;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What reads of history ask for, and what they make of missing items. */
class HistoryReadTest extends Rig {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void aStreamStartsSmallAndAPageAsksForNoMoreThanItLacks() {
    rivalWrites(1200);
    assertThat(wallets.history("w1").stream()).hasSize(1200);
    assertThat(limits()).containsExactly(100, 1000, 100);

    settle();
    once(VersionsCall.class, call -> call.proceedWith(call.args().withLimit(2)));
    assertThat(wallets.history("w1").page(5, "").items()).hasSize(5);
    assertThat(
            wallets.history("w1").newestFirst().oldestFirst().page(1000).items().get(999).number())
        .isEqualTo(1000);
    assertThat(limits()).containsExactly(5, 3, 1000);
  }

  @Test
  void theVersionsOnTheHeadDoNotOverfillAPage() {
    always(WriteCall.class, throwing(down));
    burst(
        5,
        i -> wallets.async().createOrUpdate("w1", wallet -> Wallet.of(i), WriteOptions.defaults()));

    assertThat(rival.history("w1").page(3).items())
        .map(Version::number)
        .containsExactly(1L, 2L, 3L);
    assertThat(wallets.version("w1", 2).map(Version::state)).contains(Wallet.of(1));
    assertThat(requests(VersionsCall.class)).isEmpty();
  }

  @Test
  void aMissingItemIsAwaitedForAboutHalfASecondAndNeverPastTheDeadline() {
    rivalWrites(3);
    once(VersionCall.class, call -> Optional.empty());
    assertThat(wallets.version("w1", 2).map(Version::state)).contains(Wallet.of(2));
    deleteItems(2);
    settle();
    latency = 0;

    assertThatThrownBy(() -> wallets.version("w1", 2))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("WALLET#w1: version 2 is missing");
    assertThat(millis()).isEqualTo(635);

    reopen(builder -> builder.timeout(Duration.ofMillis(100)));
    settle();
    assertThatThrownBy(() -> wallets.version("w1", 2))
        .isInstanceOf(DeadlineExceededException.class);
    assertThat(millis()).isEqualTo(100);
  }

  @Test
  void asOfIsABinarySearchThatBeginsAtTheHead() {
    for (int second = 1; second <= 64; second++) {
      now = NOON.plusSeconds(second);
      rivalWrites(1);
    }
    assertThat(wallets.asOf("w1", now).map(Version::number)).contains(64L);
    assertThat(requests()).hasSize(2);

    settle();
    assertThat(wallets.asOf("w1", NOON.plusSeconds(21)).map(Version::number)).contains(21L);
    assertThat(calls(VersionCall.class))
        .map(call -> call.args().number())
        .containsExactly(32L, 16L, 24L, 20L, 22L, 21L, 21L);
  }

  @Test
  void rangesOfTimeNarrowEachOtherMayBeOpenAndHaveTheirOwnCursors() {
    for (int second = 1; second <= 5; second++) {
      now = NOON.plusSeconds(second);
      rivalWrites(1);
    }
    History<Wallet> from = wallets.history("w1").between(NOON.plusSeconds(2), Instant.MAX);
    History<Wallet> to = wallets.history("w1").between(Instant.MIN, NOON.plusSeconds(4));

    assertThat(
            Stream.of(
                    from,
                    to,
                    from.between(NOON, NOON.plusSeconds(3)),
                    to.between(NOON.plusSeconds(3), now),
                    to.range(4, 4))
                .map(HistoryReadTest::numbers))
        .containsExactly(
            List.of(2L, 3L, 4L, 5L),
            List.of(1L, 2L, 3L, 4L),
            List.of(2L, 3L),
            List.of(3L, 4L),
            List.of(4L));
    String cursor = wallets.history("w1").page(1).cursor().orElseThrow();
    Map.of(
            from,
            "(oldest first, 2027-01-02T12:00:02Z to ",
            to,
            " to 2027-01-02T12:00:04Z)",
            wallets.history("w1").range(1, 4).newestFirst(),
            "history (1 to 4, newest first):")
        .forEach(
            (narrower, name) ->
                assertThatThrownBy(() -> narrower.page(1, cursor))
                    .isInstanceOf(InvalidCursorException.class)
                    .hasMessageContaining(name));
    assertThatThrownBy(() -> from.between(now, NOON))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("backwards");
  }

  @Test
  void aVersionThatOtherCodeWroteWithoutATimeCannotBePlaced() {
    now = NOON.plusSeconds(10);
    rivalWrites(2);
    StoredVersion first = (StoredVersion) deleteItems(1).get(0);
    assertThat(
            store.write(List.of(new StoredVersion(KEY, 1, Instant.EPOCH, "", first.state())), ANY))
        .isEmpty();

    assertThat(wallets.asOf("w1", now).map(Version::number)).contains(2L);
    assertThatThrownBy(() -> wallets.asOf("w1", NOON))
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("version 1");
  }

  @Test
  void aGapIsExpiryOnlyIfTheVersionBelowIsWithinAMinuteOfItsOwn() {
    writeExpiring(3);
    now = NOON.plusSeconds(600);
    writeExpiring(1);
    deleteItems(3);

    now = NOON.plus(HOUR).minusSeconds(61);
    assertThatThrownBy(() -> wallets.history("w1").page(9))
        .isInstanceOf(DamagedDataException.class);
    now = now.plusSeconds(1);
    once(VersionsCall.class, call -> call.proceed());
    once(VersionsCall.class, call -> new Slice<>(List.of(), call.args().first()));
    assertThat(numbers(wallets.history("w1"))).containsExactly(1L, 2L, 4L);
  }

  @Test
  void anEmptyPageDoesNotPassForExpiry() {
    writeExpiring(4);
    deleteItems(3);
    AtomicInteger probes = new AtomicInteger();
    always(
        VersionsCall.class,
        call ->
            call.args().limit() == 1 && probes.incrementAndGet() % 2 == 1
                ? new Slice<>(List.of(), call.args().first())
                : call.proceed());

    assertThatThrownBy(() -> wallets.history("w1").page(9))
        .isInstanceOf(DamagedDataException.class);
  }

  @Test
  void theOldestVersionsExpireWithoutAnotherRequestAndAreSkippedInWholePages() {
    writeExpiring(300);
    deleteItems(1, 2);
    now = NOON.plus(HOUR);

    assertThat(wallets.history("w1").page(1).items()).map(Version::number).containsExactly(300L);
    assertThat(limits()).containsExactly(1, 297);
    assertThat(wallets.asOf("w1", NOON.minusSeconds(1)))
        .map(Version::status)
        .contains(Version.Status.PRUNED);
  }

  @Test
  void aShorterAgeNeverExpiresAVersionBeforeTheOneBelow() {
    writeExpiring(1);
    Records<Wallet> brief =
        other.records(
            "WALLET",
            Wallet.class,
            RecordOptions.<Wallet>defaults().keepFor(Duration.ofSeconds(1)));
    IntStream.range(0, 2).forEach(i -> brief.update("w1", deposit(1)));
    now = NOON.plusSeconds(5);

    assertThat(numbers(wallets.history("w1"))).containsExactly(1L, 2L, 3L);
  }

  @Test
  void retentionDeletesOnlyItemsThatWereWritten() {
    Records<Wallet> recent = keepingLast(headway, 2);
    recent.create("w1", Wallet.of(0));
    settle();

    burst(5, i -> recent.async().update("w1", deposit(1)));
    headway.flush();

    assertThat(requests(WriteCall.class, DeleteCall.class))
        .containsExactly("write 2@20", "delete@40");
    assertThat(items()).containsExactly(5L, 6L);
    assertThat(recent.diff("w1", 5, 6)).hasSize(1);
  }

  @Test
  void manyHeadsAreReadEightBatchesAtATimeAndTheFirstFailureEndsTheRest() {
    List<String> ids = IntStream.range(0, 900).mapToObj(i -> "w" + i).toList();
    assertThat(wallets.getAll(ids)).isEmpty();
    assertThat(requests()).hasSize(9).endsWith("heads 100@0", "heads 100@10");

    settle();
    StoreRejectedException denied = new StoreRejectedException("denied", null);
    once(HeadsCall.class, throwing(denied));
    assertThatThrownBy(() -> wallets.getAll(ids)).isSameAs(denied);
    sleep(50);
    assertThat(requests()).hasSize(8);
  }

  @Test
  void aVersionFromBeforeRetentionIsNeverTakenForExpired() {
    rivalWrites(2);
    writeExpiring(2);
    deleteItems(2);

    assertThatThrownBy(() -> wallets.history("w1").page(9))
        .isInstanceOf(DamagedDataException.class);
  }

  private void writeExpiring(int count) {
    Records<Wallet> expiring =
        other.records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepFor(HOUR));
    IntStream.range(0, count).forEach(i -> expiring.createOrUpdate("w1", wallet -> Wallet.of(0)));
  }

  private List<Integer> limits() {
    return calls(VersionsCall.class).stream().map(call -> call.args().limit()).toList();
  }

  private static List<Long> numbers(History<Wallet> history) {
    return history.stream().map(Version::number).toList();
  }
}
