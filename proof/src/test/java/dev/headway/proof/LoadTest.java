package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.Headway;
import dev.headway.contract.Gate;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Probe;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.paging.Listing;
import dev.headway.port.HistoryMode;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many callers, long lists and a close in the middle, under this module's heap of 256 MB. */
class LoadTest {
  private final Probe probe = new Probe(InMemoryStorage.create(HistoryMode.AFTER_UPDATE));

  @Test
  void tenThousandVirtualThreadsShareOneKey() throws ReflectiveOperationException {
    // Before JDK 21 there are none, and a tenth as many platform threads stand in.
    boolean virtual = Runtime.version().feature() >= 21;
    int count = virtual ? 10_000 : 1000;
    ExecutorService threads =
        virtual
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newCachedThreadPool();
    try (Headway headway =
        Headway.builder(probe.storage()).timeout(Duration.ofMinutes(1)).build()) {
      Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
      wallets.create("w1", Wallet.of(0));
      Gate gate = new Gate();
      probe.once(CommitCall.class, gate::hold);

      List<CompletableFuture<Long>> calls =
          IntStream.range(0, count)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> wallets.update("w1", Wallet.deposit(1)).number(), threads))
              .toList();
      gate.open();

      assertThat(calls.stream().map(CompletableFuture::join).distinct().count()).isEqualTo(count);
      assertThat(wallets.get("w1").orElseThrow().state().balance()).isEqualTo(count);
    } finally {
      threads.shutdown();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closeUnderLoadLeavesNoThreadAndNoCallerHanging(boolean storeIsDown)
      throws InterruptedException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Headway headway =
        Headway.builder(probe.storage())
            .timeout(Duration.ofMillis(storeIsDown ? 300 : 30_000))
            .build();
    Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
    CountDownLatch busy = new CountDownLatch(500);
    List<CompletableFuture<Void>> callers =
        IntStream.range(0, 16)
            .mapToObj(
                thread ->
                    CompletableFuture.runAsync(
                        () -> {
                          WriteOptions patient =
                              WriteOptions.defaults().withTimeout(Duration.ofHours(1));
                          for (int call = 0; call < 1_000_000; call++) {
                            wallets
                                .async()
                                .createOrUpdate("w" + thread % 4, wallet -> Wallet.of(0), patient)
                                .join();
                            wallets.createOrUpdate(
                                "w" + thread % 4, wallet -> Wallet.of(0), patient);
                            busy.countDown();
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();
    busy.await();
    if (storeIsDown) {
      probe.cut(CommitCall.class, WriteCall.class);
    }

    headway.close();

    for (CompletableFuture<Void> caller : callers) {
      assertThat(catchThrowable(caller::join).getCause())
          .isInstanceOfAny(CallAbortedException.class, OutcomeUnknownException.class);
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!before.contains(thread) && thread.getName().startsWith("headway-")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
  }

  @Test
  void aHundredThousandItemsOfFourKilobytesStreamInConstantMemory() {
    // Each read gets text of its own, as from a server: 400 MB for each list, in a heap of 256 MB.
    Codec<String> inflating =
        new Codec<>() {
          @Override
          public Attributes encode(String value) {
            return Attributes.EMPTY;
          }

          @Override
          public String decode(Attributes attributes) {
            return "x".repeat(4096);
          }
        };
    try (Headway headway = Headway.on(InMemoryStorage.create())) {
      Records<String> records = headway.records("TEXT", inflating);
      Timeline<String> timeline = headway.timeline("TEXT", inflating, TimelineOptions.defaults());
      Inbox<String> inbox =
          headway.conversations(inflating, ConversationOptions.defaults()).of("ann");
      inbox.start("c1", "");
      for (int i = 0; i < 100_000; i++) {
        records.createOrUpdate("t1", before -> "");
        timeline.record("t1", Instant.ofEpochSecond(i), "");
        inbox.post("c1", "");
      }

      for (Listing<?> list :
          List.of(records.history("t1"), timeline.reports("t1"), inbox.messages("c1"))) {
        assertThat(list.stream().filter(Objects::nonNull).count()).isEqualTo(100_000);
      }
    }
  }
}
