package dev.headway.engine.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Replay;
import dev.headway.feed.Subscription;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A replay of the table, and the way from it to the stream. */
class ReplayTest extends FeedRig {
  private final FollowOptions replaying = DEFAULTS.withReplay(phase -> seen.add(phase.name()));

  @Test
  void itAnnouncesItselfOnceAndAgainWhenThePlaceHasExpired() {
    write("a");
    catchUp(replaying);
    write("a");
    Follower follower = follow(replaying);
    follower.awaitIdle(MINUTE);
    write("a");
    table.expireStream();

    follower.awaitIdle(MINUTE);

    assertThat(seen)
        .containsExactly("BEGINS", "a1", "ENDS", "a2", "BEGINS", "a1", "a2", "a3", "ENDS");
  }

  @Test
  void itKeepsToItsRateAndGoesOnWhereItWasStopped() {
    write("a", "b", "b", "c", "d", "e");
    FollowOptions slowly = replaying.withReplayRate(ScanOptions.defaults().withItemsPerSecond(1));
    try (Follower follower = follow(slowly)) {
      sleep(4500);
      assertThat(follower.isActive()).isTrue();
    }
    assertThat(seen).startsWith("BEGINS", "a1").doesNotContain("d1");
    seen.clear();
    assertThatThrownBy(() -> follow(DEFAULTS))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("withReplay");

    catchUp(slowly);

    assertThat(seen).doesNotContain("BEGINS", "a1").endsWith("c1", "d1", "e1", "ENDS");
  }

  @Test
  void afterARestartTheTableSaysWhatHasBeenErasedSince() {
    List<Follower> first = new ArrayList<>();
    first.add(
        follow(
            DEFAULTS.withReplay(
                phase -> {
                  if (phase == Replay.BEGINS) {
                    write("a", "b");
                    rival.erase("a");
                  } else {
                    first.get(0).close();
                  }
                })));
    first.get(0).awaitEnd();
    assertThat(seen).containsExactly("a2 ERASED", "b1");
    seen.clear();

    catchUp(replaying);

    assertThat(seen).containsExactly("a1 PRUNED", "b1", "a2 ERASED");
  }

  @Test
  void afterARestartNoMessageFollowsThatWasErasedOrWhoseConversationWasDeleted() {
    Inbox<String> inbox = other.conversations(String.class).of("ann");
    Subscription messages =
        headway
            .conversations(String.class)
            .onChange(
                change ->
                    seen.add(
                        change.conversationId()
                            + " "
                            + change.kind()
                            + change.message().flatMap(Posted::message).orElse("")));
    Inbox<String> carrying = headway.conversations(String.class).of("ann");
    List<Follower> first = new ArrayList<>();
    first.add(
        headway.follow(
            "f",
            messages,
            DEFAULTS.withReplay(
                phase -> {
                  if (phase == Replay.ENDS) {
                    first.get(0).close();
                    return;
                  }
                  for (String id : List.of("c1", "c2")) {
                    carrying.start(id, "");
                    carrying.post(id, "secret");
                  }
                  inbox.eraseMessage("c1", 1);
                  inbox.delete("c2");
                })));
    first.get(0).awaitEnd();
    seen.clear();

    headway.follow("f", messages, replaying).awaitIdle(MINUTE);

    assertThat(seen).containsExactly("c1 POSTED", "c1 ERASED", "c2 CONVERSATION_DELETED");
  }

  @Test
  void onceTheStreamHasPassedItTheTableIsNotAskedAnyMore() {
    catchUp(replaying);
    now = NOON.plusSeconds(91);
    write("a");
    Follower follower = follow(replaying);
    startListing();

    follower.awaitIdle(MINUTE);

    assertThat(seen).endsWith("a1");
    assertThat(requests(HeadsCall.class)).isEmpty();
  }

  @Test
  void aMissingVersionCanBeSkippedAndEachHandlerOfATypeGetsTheRest() {
    write("w1", "w1", "w1", "w1", "x");
    deleteItems(2);
    Subscription twice =
        wallets
            .onChange(this::see)
            .and(wallets.onChange(this::see))
            .onFailure(failure -> FeedFailure.Action.SKIP);

    headway.follow("f", twice, replaying).awaitIdle(MINUTE);

    assertThat(seen)
        .containsExactly("BEGINS", "w11", "w13", "w14", "x1", "w11", "w13", "w14", "x1", "ENDS");
  }

  @Test
  void aRequestOfItsScanCannotBeSkipped() {
    always(PortCall.ItemsCall.class, throwing(new LayoutMismatchException("other keys", null)));

    Follower follower =
        headway.follow(
            "f",
            wallets.onChange(this::see).onFailure(failure -> FeedFailure.Action.SKIP),
            replaying);

    assertThatThrownBy(follower::awaitEnd).hasMessageContaining("cannot be skipped");
    assertThat(seen).containsExactly("BEGINS");
  }
}
