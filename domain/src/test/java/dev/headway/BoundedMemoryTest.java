package dev.headway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.Gate;
import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.Probe;
import dev.headway.errors.OverloadedException;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.CommitResult;
import dev.headway.port.Storage;
import dev.headway.records.AsyncRecords;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedMemoryTest {
  record Wallet(String owner, long balance) {}

  private final AtomicLong written = new AtomicLong();

  @Test
  void aMillionKeysPassThroughOneInstance() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
    try (Headway headway =
        Headway.builder(forgetfulStorage()).maxThreads(4).timeout(Duration.ofMinutes(1)).build()) {
      AsyncRecords<Wallet> wallets = headway.records("WALLET", Wallet.class).async();
      for (int start = 0; start < 1_000_000; start += 1000) {
        IntStream.range(start, start + 1000)
            .mapToObj(i -> wallets.create("w" + i, new Wallet("owner " + i, i)))
            .toList()
            .forEach(CompletableFuture::join);
      }
    }
    assertThat(written).hasValue(1_000_000);
  }

  @Test
  void largeStatesThatNobodyWaitsForAreRefusedBeforeTheyFillTheHeap() {
    Gate gate = new Gate();
    Storage slow =
        new InterceptedStorage(
            forgetfulStorage(), PortHandler.PROCEED.with(CommitCall.class, gate::hold));

    try (Headway headway = Headway.builder(slow).timeout(Duration.ofMinutes(1)).build()) {
      AsyncRecords<Wallet> wallets = headway.records("WALLET", Wallet.class).async();
      IntFunction<CompletableFuture<Boolean>> isRefused =
          i ->
              wallets
                  .create("w" + i, new Wallet(("" + i % 10).repeat(350_000), i))
                  .thenApply(version -> false)
                  .exceptionally(
                      error -> {
                        assertThat(error).hasCauseInstanceOf(OverloadedException.class);
                        return true;
                      });
      List<CompletableFuture<Boolean>> refused =
          IntStream.range(0, 1500).mapToObj(isRefused).toList();
      gate.open();

      assertThat(refused.stream().filter(each -> !each.join())).hasSizeBetween(30, 100);
      assertThat(isRefused.apply(1500).join()).isFalse();
    }
  }

  @Test
  void largeStatesThatFunctionsReturnWaitWhileTheStoreIsDown() {
    Probe probe = new Probe(forgetfulStorage());
    probe.cut(CommitCall.class);
    Gate allDecided = new Gate();
    Set<Integer> decided = ConcurrentHashMap.newKeySet();

    try (Headway headway =
        Headway.builder(probe.storage()).maxThreads(16).timeout(Duration.ofMinutes(1)).build()) {
      AsyncRecords<Wallet> wallets = headway.records("WALLET", Wallet.class).async();
      List<CompletableFuture<Long>> writes =
          IntStream.range(0, 1500)
              .mapToObj(
                  i ->
                      wallets
                          .createOrUpdate(
                              "w" + i,
                              absent -> {
                                if (decided.add(i) && decided.size() == 1500) {
                                  allDecided.open();
                                }
                                return new Wallet(("" + i % 10).repeat(300_000), i);
                              },
                              WriteOptions.defaults())
                          .thenApply(Version::number))
              .toList();
      allDecided.pass(() -> decided);
      probe.heal();

      assertThat(writes).map(CompletableFuture::join).containsOnly(1L);
    }
  }

  /** Takes every commit and item, as a store that keeps them elsewhere. */
  private Storage forgetfulStorage() {
    return new InterceptedStorage(
        InMemoryStorage.create(),
        PortHandler.PROCEED
            .with(CommitCall.class, call -> new CommitResult.Committed())
            .with(
                WriteCall.class,
                call -> {
                  written.addAndGet(call.args().entries().size());
                  return List.of();
                }));
  }
}
