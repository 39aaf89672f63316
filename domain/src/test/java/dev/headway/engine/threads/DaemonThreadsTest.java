package dev.headway.engine.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DaemonThreadsTest {
  private static final long PATIENCE = Duration.ofSeconds(3).toNanos();

  private final DaemonThreads threads = new DaemonThreads(2);

  @AfterEach
  void close() {
    threads.close();
  }

  @Test
  void threadsStartUpToTheLimitAndFurtherTasksQueue() throws InterruptedException {
    CompletableFuture<Boolean> open = new CompletableFuture<>();
    List<CompletableFuture<String>> tasks =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> open.join() ? Thread.currentThread().getName() : "",
                        threads::execute))
            .limit(4)
            .toList();
    open.complete(true);

    assertThat(
            threads.await(
                CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)), PATIENCE))
        .isTrue();
    assertThat(tasks)
        .map(CompletableFuture::join)
        .containsOnly("headway-worker-1", "headway-worker-2");
  }

  @Test
  void aCancelledTimerDoesNotFireAndAFailedEventIsDone() throws InterruptedException {
    CompletableFuture<String> first = new CompletableFuture<>();
    CompletableFuture<Boolean> open = new CompletableFuture<>();
    threads.schedule(open::join, 0);
    threads.schedule(() -> first.complete("cancelled"), 0).run();
    threads.schedule(() -> first.complete("kept"), 0);
    assertThat(threads.await(first, 0)).isFalse();
    open.complete(true);

    assertThat(first.join()).isEqualTo("kept");
    assertThat(threads.await(CompletableFuture.failedFuture(new IllegalStateException()), 0))
        .isTrue();
  }

  @Test
  void anAnswerThatRacesWithCloseIsStillDelivered() throws InterruptedException {
    threads.close();

    assertThat(threads.await(CompletableFuture.runAsync(() -> {}, threads::deliver), PATIENCE))
        .isTrue();
  }

  @Test
  void aThreadIsADaemonWhoeverStartsIt() throws InterruptedException {
    CompletableFuture<Boolean> daemon = new CompletableFuture<>();
    Thread user =
        new Thread(() -> threads.execute(() -> daemon.complete(Thread.currentThread().isDaemon())));
    user.setDaemon(false);
    user.start();

    assertThat(threads.await(daemon, PATIENCE)).isTrue();
    assertThat(daemon.join()).isTrue();
  }
}
