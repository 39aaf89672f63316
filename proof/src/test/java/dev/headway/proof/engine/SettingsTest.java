package dev.headway.proof.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.Wallet;
import dev.headway.errors.InvalidInputException;
import dev.headway.events.Event;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The builder's limits, and what it hands on. */
class SettingsTest extends Rig {
  @Test
  void eachSettingIsTakenAtItsLimitAndRefusedBeyondIt() {
    HeadwayBuilder builder = Headway.builder(memory);

    try (Headway smallest =
        builder
            .timeout(Duration.ofNanos(1))
            .timeout(Duration.ofSeconds(30))
            .cacheBytes(0)
            .maxWaitingWrites(1)
            .maxThreads(1)
            .build()) {
      assertThat(smallest.records("WALLET", Wallet.class).create("w1", Wallet.of(0)).number())
          .isEqualTo(1);
    }
    for (Runnable refused :
        List.<Runnable>of(
            () -> builder.timeout(Duration.ZERO),
            () -> builder.timeout(Duration.ofNanos(-1)),
            () -> builder.cacheBytes(-1),
            () -> builder.maxWaitingWrites(0),
            () -> builder.maxThreads(0))) {
      assertThatThrownBy(refused::run)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("must");
    }
  }

  @Test
  void aListenerHearsWhatTheStorageIsBilled() {
    Event.CapacityConsumed bill = new Event.CapacityConsumed(1, 2);
    Storage billing =
        new Storage() {
          @Override
          public VersionStore versions() {
            return store;
          }

          @Override
          public ConversationIndex conversations() {
            return memory.conversations();
          }

          @Override
          public Storage metered(Consumer<Event.CapacityConsumed> meter) {
            meter.accept(bill);
            return this;
          }
        };

    builder(billing).listener(events::add).build().close();

    assertThat(heard(Event.class)).containsExactly(bill);
  }
}
