package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Marker;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What becomes of background items beside an erase, retention and a full history. */
class HistoryWriterTest extends HistoryRig {
  @Test
  void nothingToWriteIsStoredAlready() {
    assertThat(write(List.of()).isDone()).isTrue();
    history.prune(KEY, 5, 5);
    flush();

    assertThat(scheduler.pending()).isZero();

    assertThat(requests()).isEmpty();
  }

  @Test
  void onlyAWriteThatOutlastsTheGraceLooksAtTheFloor() {
    settle();
    history.write(versions(1, 2), scheduler.nanoTime() - 490 * MS, MS);
    flush();
    assertThat(requests()).containsExactly("write 2@0");

    settle();
    history.write(versions(3, 3), scheduler.nanoTime() - 490 * MS - 1, 0);
    flush();
    assertThat(requests()).containsExactly("write@0", "heads@10");
    assertThat(items()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void lateItemsBelowTheFloorAreRemovedAndALateMarkerLosesItsReason() {
    rivalWrites(2);
    rival.erase("w1");
    rivalWrites(1);
    Marker refusal =
        new Marker(
            KEY,
            "r1",
            "",
            Marker.Answer.REFUSED,
            2,
            "c",
            Attributes.builder(1).put("why", "secret").build());
    settle();
    once(DeleteCall.class, call -> call.args().ids());

    history.write(
        Stream.concat(versions(2, 4).stream(), Stream.of(refusal)).toList(),
        scheduler.nanoTime() - 495 * MS,
        0);
    flush();

    assertThat(items()).containsExactly(3L, 4L);
    assertThat(store.markers(KEY, Set.of("r1"), ANY)).containsExactly(refusal.scrubbed());
    assertThat(requests())
        .containsExactly("write 4@0", "heads@10", "delete@20", "write@30", "heads@45", "delete@55");
  }

  @Test
  void aWriteThatWasHeldUpIsDroppedUnlessTheHeadStillCarriesItsEntry() {
    rivalWrites(1);
    settle();

    history.write(versions(1, 2), 0, 0);
    flush();

    assertThat(requests(WriteCall.class)).isEmpty();
    assertThat(store.version(KEY, 1, ANY).orElseThrow().commitId()).isNotEqualTo("c");
    assertThat(items()).containsExactly(1L);
  }

  @Test
  void soIsOneThatIsMadeAgainHoweverSoon() {
    rivalWrites(1);
    settle();
    once(WriteCall.class, throwing(down));

    write(versions(2, 2));
    flush();

    assertThat(requests()).startsWith("write@0", "heads@15");
    assertThat(items()).containsExactly(1L);
  }

  @Test
  void pruningDeletesOnlyWhatIsStillBelowTheFloor() {
    rivalWrites(3);

    history.prune(KEY, 1, 3);
    flush();

    assertThat(items()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void pruningWaitsOutTheGraceAndLeavesAllButTheLastTwoThousandToAnAudit() {
    assertThat(store.write(versions(1, 2010), ANY)).isEmpty();

    setHead(List.of(), 2004);

    history.prune(KEY, 1, 2004);
    sleep(1000);

    assertThat(requests(DeleteCall.class)).startsWith("delete 25@510").hasSize(80);
    assertThat(items()).startsWith(1L, 2L, 3L, 2004L).hasSize(10);
  }

  @Test
  void aFlushWritesBeforeItPrunesAndNothingIsPrunedTwice() {
    setHead(List.of(), 2);
    history.prune(KEY, 1, 2);
    write(versions(1, 2));
    flush();
    sleep(1000);
    flush();

    assertThat(requests()).containsExactly("write 2@0", "heads@10", "delete@20");
    assertThat(items()).containsExactly(2L);
  }

  @Test
  void aFullBacklogNamesTheOldestJobThatIsUnderWay() {
    once(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
    HistoryJob resting = write(versions(1, 1));
    sleep(20);
    HistoryJob moving = write(versions(2, 42, 400_000));
    assertThat(history.mustFinishFirst()).isEmpty();
    write(versions(43, 43, 400_000));
    assertThat(history.mustFinishFirst()).containsExactly(moving);

    sleep(100);
    assertThat(history.mustFinishFirst()).isEmpty();
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
    write(versions(44, 85, 400_000));
    sleep(100);
    assertThat(history.mustFinishFirst()).containsExactly(resting);
  }
}
