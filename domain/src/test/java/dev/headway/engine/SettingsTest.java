package dev.headway.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.time.Events;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Storage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.Stream;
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
        new BarePorts() {
          @Override
          public Storage metered(Consumer<Event.CapacityConsumed> meter) {
            meter.accept(bill);
            return this;
          }
        };

    builder(billing).listener(events::add).build().close();

    assertThat(heard(Event.class)).containsExactly(bill);
    assertThat(billing.clock()).isEqualTo(InstantSource.system());
  }

  @Test
  void whatNoCallerIsToldIsLoggedAndABrokenListenerOnlyOnce() {
    List<String> warnings = new ArrayList<>();
    List<Logger> loggers =
        Stream.of(Headway.class, Events.class)
            .map(type -> Logger.getLogger(type.getName()))
            .toList();
    loggers.forEach(
        logger ->
            logger.setFilter(
                entry -> !warnings.add(entry.getLevel() + " " + entry.getThrown().getMessage())));
    try {
      AtomicInteger heard = new AtomicInteger();
      reopen(
          builder ->
              builder.listener(
                  event -> {
                    throw new IllegalStateException("event " + heard.incrementAndGet());
                  }));
      always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
      Stream.of("a", "b").forEach(id -> wallets.create(id, Wallet.of(0)));

      headway.close();
    } finally {
      loggers.forEach(logger -> logger.setFilter(null));
    }

    assertThat(warnings)
        .hasSize(2)
        .startsWith("WARNING event 1")
        .last()
        .asString()
        .contains("WARNING flush", "denied");
  }
}
