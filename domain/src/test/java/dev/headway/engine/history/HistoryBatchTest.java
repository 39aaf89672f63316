package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Entry;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How background items are cut into requests, and when those leave. */
class HistoryBatchTest extends HistoryRig {
  @Test
  void fullBatchesLeaveAtOnceAndAPartialOneWhenAWorkerIsBack() {
    HistoryJob job = write(versions(1, 60));
    assertThat(job.isDone()).isFalse();
    sleep(21);

    assertThat(requests()).containsExactly("write 25@0", "write 25@0", "write 10@10");
    assertThat(job.isDone()).isTrue();
    assertThat(heard(Event.HistoryWritten.class))
        .containsExactly(new Event.HistoryWritten(60, Duration.ofMillis(20)));
    settle();
    write(versions(61, 110));
    sleep(50);
    assertThat(requests()).containsExactly("write 25@0", "write 25@0");
    assertThat(heard(Event.HistoryWritten.class))
        .containsExactly(new Event.HistoryWritten(50, Duration.ofMillis(10)));
  }

  @Test
  void someoneWhoWaitsSendsAPartialBatchTooButNoMoreThanSixteenAtOnce() {
    write(versions(1, 30));
    flush();
    assertThat(requests()).containsExactly("write 25@0", "write 5@0");

    settle();
    write(versions(31, 480));
    flush();
    assertThat(requests()).hasSize(18).filteredOn("write 25@0"::equals).hasSize(16);
  }

  @Test
  void halfAMegabyteFillsABatch() {
    write(versions(1, 4, 256 * 1024));
    sleep(1);
    write(versions(5, 6));
    sleep(50);

    assertThat(requests()).containsExactly("write 2@0", "write 2@0", "write 2@10");
  }

  @Test
  void jobsThatYieldToACommitShareABatch() {
    history.write(versions(1, 1), 0, 3 * MS);
    sleep(1);
    history.write(versions(2, 2), 0, 3 * MS);
    sleep(29);
    history.write(versions(3, 3), 0, 2 * MS);
    sleep(20);
    history.write(versions(4, 4), 0, MS / 10);
    history.write(versions(5, 5), 0, MS / 10);
    sleep(20);
    history.write(versions(6, 6), 0, MS / 10 - 1);
    history.write(versions(7, 7), 0, MS / 10 - 1);
    sleep(30);

    assertThat(requests())
        .containsExactly("write 2@3", "write@32", "write 2@50", "write@70", "write@80");
  }

  @Test
  void anEntryThatIsQueuedTwiceIsInARequestOnce() {
    List<HistoryJob> both =
        Stream.generate(() -> history.write(versions(1, 2), 0, MS)).limit(2).toList();
    flush();

    assertThat(requests()).containsExactly("write 2@0");
    assertThat(both).allMatch(HistoryJob::isDone);
  }

  @Test
  void aFailingStoreIsAskedEverMoreSlowly() {
    setHead(versions(1, 2), 1);
    IntStream.range(0, 3).forEach(i -> once(WriteCall.class, throwing(down)));
    write(versions(1, 2));
    assertThat(history.lastError()).isNull();
    sleep(30);
    assertThat(history.lastError()).isSameAs(down);
    flush();

    assertThat(requests()).startsWith("write 2@0", "heads@15", "write 2@25");
    assertThat(heard(Event.Retried.class)).hasSize(3).containsOnly(new Event.Retried("no network"));
    assertThat(history.lastError()).isNull();
    assertThat(items()).containsExactly(1L, 2L);
  }

  @Test
  void unprocessedItemsAreSentAgainAndAnyProgressEndsTheBackOff() {
    once(WriteCall.class, call -> call.args().entries());
    once(WriteCall.class, call -> call.args().entries());
    once(WriteCall.class, call -> call.args().entries().subList(1, 3));
    write(versions(1, 3));
    sleep(100);

    assertThat(requests()).containsExactly("write 3@0", "write 3@15", "write 3@35", "write 2@50");
  }

  @Test
  void anInvalidEntryIsFoundByBeingSentAloneAndFailsOnlyItsJob() {
    setHead(versions(1, 5), 1);
    always(
        WriteCall.class,
        call -> {
          if (call.args().entries().stream().anyMatch(entry -> entry.version() == 2)) {
            throw new InvalidInputException("too large", null);
          }
          return call.proceed();
        });
    List<HistoryJob> jobs =
        LongStream.rangeClosed(1, 3)
            .mapToObj(number -> history.write(versions(number, number), 0, MS))
            .toList();
    sleep(15);
    write(versions(4, 5));
    sleep(100);

    assertThat(requests())
        .containsExactly("write 3@1", "write@11", "write@15", "write@15", "write 2@21");
    assertThat(jobs).map(HistoryJob::isDone).containsExactly(true, false, true);
    assertThatThrownBy(this::flush)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContaining("too large");
  }

  @Test
  void aFaultInTheAdapterFailsItsWholeBatchWithATypedError() {
    always(WriteCall.class, throwing(new IllegalStateException("a bug")));
    write(versions(1, 2));

    assertThatThrownBy(this::flush)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContainingAll("WALLET#w1", "a bug");
    assertThat(requests()).containsExactly("write 2@0");
  }

  @Test
  void inheritedEntriesAreLookedForAndOnlyTheMissingAreWritten() {
    setHead(versions(146, 150), 1);
    assertThat(store.write(versions(1, 147), ANY)).isEmpty();
    once(MissingCall.class, throwing(down));
    once(MissingCall.class, call -> call.args().entries());
    once(MissingCall.class, throwing(down));
    history.checkAndWrite(versions(149, 150), 0, 0);
    sleep(20);
    history.checkAndWrite(versions(146, 148), 0, 0);
    sleep(100);

    assertThat(requests(MissingCall.class, WriteCall.class))
        .containsExactly(
            "missing 2@0",
            "missing 2@15",
            "missing 3@25",
            "write 2@35",
            "missing 3@40",
            "write@60");
    assertThat(items()).hasSize(150);
    assertThat(heard(Event.HistoryWritten.class)).isEmpty();
  }

  @Test
  void anEntryFromBeforeARestoreDoesNotStandForTheOneThatHasItsNumberNow() {
    List<Entry> current = versions(1, 1);
    setHead(current, 1);
    var unused = history.write(current, scheduler.nanoTime(), MS);
    var lost =
        history.write(
            List.of(new StoredVersion(KEY, 1, NOON, "lost", Attributes.EMPTY)),
            scheduler.nanoTime() - 1000 * MS,
            MS);

    flush();

    assertThat(lost.isDone()).isTrue();
    assertThat(store.version(KEY, 1, ANY).map(StoredVersion::commitId)).contains("c");
  }
}
