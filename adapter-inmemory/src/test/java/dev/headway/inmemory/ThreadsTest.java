package dev.headway.inmemory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.errors.CallAbortedException;
import dev.headway.port.HistoryMode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  @Test
  void theLibrarysThreadsAreDaemonsAndEndWithTheInstance() throws InterruptedException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> started;
    try (Headway headway = Headway.on(InMemoryStorage.create(HistoryMode.AFTER_UPDATE))) {
      headway.records("WALLET", Wallet.class).async().create("w1", Wallet.of(0)).join();
      started =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> !before.contains(thread))
              .toList();
    }

    assertThat(started).isNotEmpty().allMatch(Thread::isDaemon);
    for (Thread thread : started) {
      thread.join(10_000);
    }
    assertThat(started).noneMatch(Thread::isAlive);
  }

  @Test
  void anInterruptEndsAReadThatIsWaitingAndStaysSet() {
    InMemoryStorage storage = InMemoryStorage.create();
    try (Headway headway = Headway.on(storage)) {
      storage.mishaps().down();
      Thread.currentThread().interrupt();

      assertThatThrownBy(() -> headway.records("WALLET", Wallet.class).get("w1"))
          .isInstanceOf(CallAbortedException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
