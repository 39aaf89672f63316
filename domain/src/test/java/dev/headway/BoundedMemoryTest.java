package dev.headway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortHandler;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.CommitResult;
import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;
import dev.headway.records.AsyncRecords;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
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

  /** Takes every commit and item, as a store that keeps them elsewhere. */
  private Storage forgetfulStorage() {
    return new InterceptedStorage(
        InMemoryStorage.create(HistoryMode.AFTER_UPDATE),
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
