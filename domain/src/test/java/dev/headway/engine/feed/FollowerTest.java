package dev.headway.engine.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.Wallet;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.InvalidInputException;
import dev.headway.events.Event;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.timelines.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A follower's place, lease and end. */
class FollowerTest extends FeedRig {
  @Test
  void anIdleFollowerDeliversWithinItsPollIntervalAndOnlyRenewsItsLease() {
    Follower follower = follow(DEFAULTS);
    settle();
    sleep(20_000);
    assertThat(requests()).hasSizeBetween(3, 4).allMatch(request -> request.startsWith("commit"));

    write("a");
    sleep(260);

    assertThat(seen).containsExactly("a1");
    assertThat(follower.isActive()).isTrue();
    assertThat(follower.failure()).isEmpty();
  }

  @Test
  void aSecondFollowerWaitsAndTakesOverWhereTheFirstWasClosed() {
    List<Long> second = new ArrayList<>();
    Follower first = follow(DEFAULTS);
    Follower standby =
        other.follow("f", rival.onChange(change -> second.add(change.version().number())));
    write("a");
    sleep(60_000);
    assertThat(standby.isActive()).isFalse();
    assertThatThrownBy(() -> standby.awaitIdle(Duration.ofSeconds(1)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("another follower");

    first.close();
    write("a");
    sleep(1100);

    assertThat(seen).containsExactly("a1");
    assertThat(second).containsExactly(2L);
    assertThat(List.of(first.isActive(), standby.isActive())).containsExactly(false, true);
  }

  @Test
  void aFollowerThatIsCutOffStopsBeforeAnotherTakesOverAndThenStandsBy() {
    Follower first = follow(DEFAULTS);
    Follower standby = other.follow("f", rival.onChange(change -> {}));
    write("a");
    sleep(3000);
    crash();

    for (int step = 0; step < 300; step++) {
      sleep(100);
      int before = seen.size();
      boolean tookOver = standby.isActive();
      write("b");
      sleep(300);
      assertThat(tookOver && seen.size() > before).as("both deliver").isFalse();
    }
    assertThat(standby.isActive()).isTrue();
    assertThat(first.failure()).containsInstanceOf(DeadlineExceededException.class);
    heal();
    sleep(30_000);

    assertThat(List.of(first.isActive(), standby.isActive())).containsExactly(false, true);
    assertThat(first.failure()).isEmpty();
    assertThat(first.lag()).isZero();
  }

  @Test
  void aPlaceIsSavedWithinASecondOfADeliveryAndASlowHandlerKeepsTheLease() {
    headway.follow(
        "f", wallets.onChange(change -> sleep(change.version().number() == 2 ? 600_000 : 0)));
    Follower standby = other.follow("f", rival.onChange(this::see));
    write("a", "a");
    sleep(60_000);
    assertThat(standby.isActive()).isFalse();

    crash();
    sleep(20_000);

    assertThat(seen).containsExactly("a2");
  }

  @Test
  void aNameCanTakeOnTypesAndRefusesAFollowerThatLacksOne() {
    catchUp(DEFAULTS);
    Subscription devices = headway.timeline("DEVICE", String.class).onChange(change -> {});

    assertThatThrownBy(() -> headway.follow("f", devices))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("RECORD#WALLET", "another name");
    headway.follow("f", devices.and(wallets.onChange(this::see))).close();
    assertThatThrownBy(() -> follow(DEFAULTS)).hasMessageContaining("TIMELINE#DEVICE");
  }

  @Test
  void aFollowerWithOneMoreTypeTakesOverAndMissesNoneOfItsChanges() {
    Follower older = follow(DEFAULTS);
    Timeline<String> devices = other.timeline("DEVICE", String.class);
    Follower newer =
        other.follow(
            "f",
            rival.onChange(change -> {}).and(devices.onChange(change -> seen.add(change.id()))));
    devices.record("d1", "up");
    write("a");

    sleep(10_000);

    assertThat(seen).contains("d1");
    assertThat(newer.isActive()).isTrue();
    assertThatThrownBy(older::awaitEnd).hasMessageContaining("TIMELINE#DEVICE");
  }

  @Test
  void eachRecordsChangesKeepTheirOrderThroughSplitsAndRestarts() {
    String[] ids = {"a", "b", "c", "d", "e"};
    for (int round = 1; round <= 6; round++) {
      write(ids);
      table.splitShards();
      if (round % 3 == 0) {
        catchUp(DEFAULTS);
      }
    }

    assertThat(seen).hasSize(30);
    Stream.of(ids)
        .forEach(id -> assertThat(seen).filteredOn(change -> change.startsWith(id)).isSorted());
  }

  @Test
  void aFollowerThatIsBehindGoesFromShardToShardWithoutAPause() {
    for (int round = 0; round < 4; round++) {
      write("a");
      table.splitShards();
    }

    Follower follower = follow(DEFAULTS);
    sleep(50);

    assertThat(seen).containsExactly("a1", "a2", "a3", "a4");
    assertThat(follower.isActive()).isTrue();
  }

  @Test
  void aFollowerFromNowKeepsThatPlaceThoughNothingCame() {
    write("a");
    table.splitShards();
    write("a", "b");
    follow(DEFAULTS.fromNow()).close();
    write("a", "b");

    catchUp(DEFAULTS.fromNow());

    assertThat(seen).containsExactlyInAnyOrder("a3", "b2");
  }

  @Test
  void aPlaceThatExpiresWhileItRunsEndsItAndFreesTheName() {
    Follower follower = follow(DEFAULTS);
    write("a");
    follower.awaitIdle(MINUTE);
    write("a");
    table.expireStream();

    assertThatThrownBy(follower::awaitEnd)
        .isInstanceOf(FeedExpiredException.class)
        .hasMessageContaining("withReplay");
    assertThat(follower.failure()).containsInstanceOf(FeedExpiredException.class);
    assertThat(heard(Event.FeedFailed.class))
        .containsExactly(new Event.FeedFailed("f", FeedExpiredException.class.getName()));
    assertThatThrownBy(() -> follow(DEFAULTS)).isInstanceOf(FeedExpiredException.class);
  }

  @Test
  void aShardWithoutASequenceNumberExpiresByTime() {
    table.splitShards();
    table.splitShards();
    catchUp(DEFAULTS);
    now = NOON.plus(Duration.ofHours(19));
    catchUp(DEFAULTS);
    now = now.plus(Duration.ofHours(19));
    catchUp(DEFAULTS);

    now = now.plus(Duration.ofHours(21));

    assertThatThrownBy(() -> follow(DEFAULTS))
        .isInstanceOf(FeedExpiredException.class)
        .hasMessageContaining("last up to date");
  }

  @Test
  void anOutageOfTheStreamShowsAsAFailureAndAsLagAndLosesNothing() {
    Follower follower = headway.tail(wallets.onChange(this::see), DEFAULTS);
    follower.awaitIdle(MINUTE);
    write("a");
    table.mishaps().down();
    now = NOON.plusSeconds(30);

    assertThatThrownBy(() -> follower.awaitIdle(MINUTE))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("is down");
    assertThat(follower.lag()).hasSeconds(30);
    table.mishaps().heal();
    follower.awaitIdle(MINUTE);

    assertThat(seen).containsExactly("a1");
    assertThat(follower.lag()).isZero();
    assertThat(follower.failure()).isEmpty();
    assertThat(requests(CommitCall.class)).isEmpty();
  }

  @Test
  void closingTheInstanceEndsItsFollowersAndSavesTheirPlaces() {
    Follower follower = follow(DEFAULTS);
    write("a");
    follower.awaitIdle(MINUTE);

    headway.close();

    follower.awaitEnd();
    assertThatThrownBy(() -> follower.awaitIdle(MINUTE)).isInstanceOf(CallAbortedException.class);
    assertThatThrownBy(() -> follow(DEFAULTS)).isInstanceOf(CallAbortedException.class);
    other.follow("f", rival.onChange(this::see)).awaitIdle(Duration.ofSeconds(1));
    assertThat(seen).containsExactly("a1");
  }

  @Test
  void badInputIsRefusedByName() {
    assertThatThrownBy(() -> headway.follow("", wallets.onChange(this::see)))
        .hasMessageContaining("name is empty");
    assertThatThrownBy(() -> headway.follow("f", rival.onChange(this::see)))
        .hasMessageContaining("this instance");
    assertThatThrownBy(() -> wallets.onChange(this::see).and(rival.onChange(this::see)))
        .hasMessageContaining("this instance");
    assertThatThrownBy(() -> headway.records("hw_followers", Wallet.class))
        .hasMessageContaining("the library has this type name");
    Stream.<Runnable>of(
            () -> DEFAULTS.withLease(Duration.ofMillis(999)),
            () -> DEFAULTS.withLease(Duration.ofMinutes(61)),
            () -> DEFAULTS.withPollInterval(Duration.ZERO),
            () -> DEFAULTS.withPollInterval(Duration.ofMinutes(6)))
        .forEach(call -> assertThatThrownBy(call::run).isInstanceOf(InvalidInputException.class));
  }
}
