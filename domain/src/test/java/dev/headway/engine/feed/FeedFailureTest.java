package dev.headway.engine.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.events.Event;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.port.Entry;
import dev.headway.port.HistoryMode;
import dev.headway.records.Records;
import dev.headway.records.VersionChange;
import dev.headway.records.WriteOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What becomes of a change that cannot be read, or whose handler throws. */
class FeedFailureTest extends FeedRig {
  record Renamed(String owner, String balance) {}

  private final List<FeedFailure> failures = new ArrayList<>();
  private boolean broken = true;

  @Test
  void itIsTriedAgainBeforeAnyLaterChangeAndNoEarlierOneIsRepeated() {
    burst(
        3,
        i -> wallets.async().createOrUpdate("a", before -> Wallet.of(i), WriteOptions.defaults()));
    Follower follower = headway.follow("f", wallets.onChange(this::failOnSecond));
    now = NOON.plusSeconds(7);

    assertThatThrownBy(() -> follower.awaitIdle(MINUTE))
        .isInstanceOf(DeadlineExceededException.class)
        .hasRootCauseMessage("no queue");
    assertThat(follower.lag()).hasSeconds(7);
    assertThat(heard(Event.FeedFailed.class))
        .hasSizeBetween(50, 120)
        .containsOnly(new Event.FeedFailed("f", "java.io.IOException"));
    broken = false;
    follower.awaitIdle(MINUTE);

    assertThat(seen).containsExactly("a1", "a2", "a3");
    assertThat(follower.failure()).isEmpty();
    assertThat(heard(Event.ChangesDelivered.class))
        .containsExactly(new Event.ChangesDelivered("f", "WALLET", 3, Duration.ofSeconds(7)));
  }

  @Test
  void aFollowerThatIsClosedMeanwhileLeavesItToTheNext() {
    write("a", "a", "a");
    try (Follower follower = headway.follow("f", wallets.onChange(this::failOnSecond))) {
      sleep(5000);
      assertThat(follower.failure()).containsInstanceOf(IOException.class);
    }

    catchUp(DEFAULTS);

    assertThat(seen).containsExactly("a1", "a2", "a3");
  }

  @Test
  void aPolicyCanSkipItUnlessThePolicyThrows() {
    write("a", "a", "a");
    Subscription skipping =
        wallets
            .onChange(this::failOnSecond)
            .onFailure(
                failure -> {
                  failures.add(failure);
                  if (failure.attempts() == 1) {
                    throw new IllegalStateException("no place for it");
                  }
                  return FeedFailure.Action.SKIP;
                });

    Follower follower = headway.follow("f", skipping);
    follower.awaitIdle(MINUTE);

    assertThat(seen).containsExactly("a1", "a3");
    assertThat(failures)
        .map(
            failure ->
                failure.subject() + " " + failure.attempts() + " " + failure.change().isPresent())
        .containsExactly("WALLET#a version 2 1 true", "WALLET#a version 2 2 true");
    assertThat(follower.failure()).isEmpty();
  }

  @Test
  void aPolicyCanStopTheFollowerBeforeIt() {
    write("a", "a");
    Follower follower =
        headway.follow(
            "f",
            wallets.onChange(this::failOnSecond).onFailure(failure -> FeedFailure.Action.STOP));

    assertThatThrownBy(follower::awaitEnd)
        .isInstanceOf(FunctionFailedException.class)
        .hasMessageContainingAll("WALLET#a version 2", "no queue");
    catchUp(DEFAULTS);
    assertThat(seen).containsExactly("a1", "a2");
  }

  @Test
  void aStateThatDoesNotFitFailsItsOwnChangeAndTheNextOnlyIfThatIsAskedForIt() {
    other.records("WALLET", Renamed.class).create("a", new Renamed("ann", "much"));
    other
        .records(
            "WALLET",
            Codecs.ofMaps(
                (Wallet wallet) -> Map.of("owner", "ann", "balance", wallet.balance()),
                stored -> Wallet.of(1)))
        .update("a", Wallet.deposit(1));

    headway
        .follow(
            "f",
            wallets
                .onChange(
                    change -> {
                      assertThatThrownBy(change::before)
                          .isInstanceOf(UnreadableStateException.class);
                      see(change);
                    })
                .onFailure(this::skip))
        .awaitIdle(MINUTE);

    assertThat(failures)
        .hasSize(1)
        .allMatch(
            failure ->
                failure.cause() instanceof UnreadableStateException && failure.change().isEmpty());
    assertThat(seen).containsExactly("a2");
  }

  @Test
  void aVersionThatOnlyItsItemHoldsIsPrunedBelowTheFloorAndOtherwiseAwaited() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    reopen(builder -> builder);
    Stream.of("w1", "erased")
        .forEach(
            id ->
                burst(
                    3,
                    i ->
                        wallets
                            .async()
                            .createOrUpdate(id, before -> Wallet.of(i), WriteOptions.defaults())));
    rival.erase("erased");
    List<Entry> lost = deleteItems(2);
    Follower follower = follow(DEFAULTS);

    assertThatThrownBy(() -> follower.awaitIdle(MINUTE))
        .hasCauseInstanceOf(DamagedDataException.class);
    assertThat(seen).containsExactly("w11");
    assertThat(store.write(lost, ANY)).isEmpty();
    follower.awaitIdle(MINUTE);

    assertThat(seen)
        .containsExactly(
            "w11", "w12", "w13", "erased1 PRUNED", "erased2 PRUNED", "erased3", "erased4 ERASED");
  }

  @Test
  void anErasureComesThoughTheNextWriteWouldShareItsCommitAndPruneIt() {
    Records<Wallet> lastOne = keepingLast(headway, 1);
    lastOne.create("a", Wallet.of(1));
    CompletableFuture<?> slow =
        lastOne
            .async()
            .update(
                "a",
                wallet -> {
                  sleep(500);
                  return wallet;
                });
    CompletableFuture<?> erase = meanwhile(() -> lastOne.erase("a"));
    sleep(200);
    Stream.of(
            lastOne.async().createOrUpdate("a", before -> Wallet.of(7), WriteOptions.defaults()),
            slow,
            erase)
        .forEach(this::join);

    catchUp(DEFAULTS);

    assertThat(seen).containsExactly("a1", "a2", "a3 ERASED", "a4");
  }

  @Test
  void anErasedMessageComesAsErasedThoughItHasBeenDroppedSince() {
    Inbox<String> inbox = other.conversations(String.class).of("ann");
    inbox.start("c1", "");
    inbox.post("c1", "secret");
    inbox.eraseMessage("c1", 1);
    inbox.clear("c1");

    headway
        .follow(
            "f",
            headway.conversations(String.class).onChange(change -> seen.add(change.kind().name())))
        .awaitIdle(MINUTE);

    assertThat(seen).containsExactly("POSTED", "ERASED", "DROPPED");
  }

  @Test
  void aFailureOfTheStoreIsNeverSkipped() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    reopen(builder -> builder);
    burst(
        2,
        i -> wallets.async().createOrUpdate("a", before -> Wallet.of(i), WriteOptions.defaults()));
    Subscription skipping = wallets.onChange(this::see).onFailure(this::skip);
    always(VersionsCall.class, throwing(new StoreRejectedException("denied", null)));
    assertThatThrownBy(headway.follow("f", skipping)::awaitEnd).hasMessage("denied");

    always(VersionsCall.class, throwing(down));
    Follower follower = headway.follow("f", skipping);
    sleep(60_000);
    heal();
    follower.awaitIdle(MINUTE);

    assertThat(failures).isEmpty();
    assertThat(seen).containsExactly("a1", "a2");
  }

  @Test
  void aPolicyForSeveralHandlersLeavesEachItsOwn() {
    write("a", "a");
    Subscription stopping =
        wallets.onChange(this::failOnSecond).onFailure(failure -> FeedFailure.Action.STOP);

    Follower follower =
        headway.follow(
            "f", wallets.onChange(this::failOnSecond).and(stopping).onFailure(this::skip));

    assertThatThrownBy(follower::awaitEnd).isInstanceOf(FunctionFailedException.class);
    assertThat(failures).hasSize(1);
  }

  @Test
  void aHandlerCanCloseItsFollowerAndCannotWaitForIt() {
    List<Follower> own = new ArrayList<>();
    own.add(
        headway.follow(
            "f",
            wallets.onChange(
                change -> {
                  assertThatThrownBy(() -> own.get(0).awaitIdle(MINUTE))
                      .isInstanceOf(InvalidInputException.class);
                  own.get(0).close();
                  see(change);
                })));
    write("a", "a");

    own.get(0).awaitEnd();

    assertThat(seen).containsExactly("a1");
  }

  private FeedFailure.Action skip(FeedFailure failure) {
    failures.add(failure);
    return FeedFailure.Action.SKIP;
  }

  private void failOnSecond(VersionChange<Wallet> change) throws IOException {
    if (broken && change.version().number() == 2) {
      throw new IOException("no queue");
    }
    see(change);
  }
}
