package dev.headway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.events.Event;
import dev.headway.examples.Bank.Account;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.records.Records;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  @Test
  void theExamplesSayWhatTheyShould() {
    assertThat(Main.report(InMemoryStorage.create().withStream()))
        .containsExactly(
            "bank: the repeat is a replay: true",
            "bank: INSUFFICIENT_FUNDS",
            "bank: Bob has 300",
            "bank: Movement[cents=1000, text=salary] leaves 1000",
            "bank: Movement[cents=-300, text=rent] leaves 700",
            "bank: settled deposit applied: true",
            "bank: 2 accounts audited, 0 findings",
            "fleet: d1 is Status[state=FAULT, battery=3] and was Status[state=OK, battery=40]",
            "fleet: at fault [d1]",
            "chat: Trip plans: Lisbon, then Porto (1)",
            "chat: 1 new since 1",
            "assistant: Where to? Try Lisbon.",
            "assistant: Where to? Or Porto.",
            "assistant: erased 1",
            "shop: Stock[name=Lamp, available=0, reserved=1]",
            "shop: too few available",
            "payments: p1 LIVE 500",
            "payments: p1 LIVE 700",
            "payments: p2 LIVE 50",
            "payments: Ann has 750",
            "payments: 2 in all",
            "handler: deposited true",
            "ecosystem: through Jackson, Ann",
            "ecosystem: upcast to Person[fullName=Ann]");
  }

  @Test
  void aLostReplyDoesNotDoubleADeposit() {
    InMemoryStorage storage = InMemoryStorage.create(InstantSource.fixed(Instant.EPOCH));
    try (Headway headway = Headway.on(storage)) {
      Records<Account> accounts = headway.records("ACCOUNT", Account.class);
      accounts.create("ann", new Account("Ann", 0));
      storage.mishaps().loseNextReply();
      assertThat(accounts.update("ann", account -> account.add(5)).state().cents()).isEqualTo(5);
    }
  }

  @Test
  void aReplayBringsWhatWasWrittenBeforeTheStreamWasOn() {
    InMemoryStorage storage = InMemoryStorage.create();
    List<String> log = new CopyOnWriteArrayList<>();
    try (Headway headway = Headway.on(storage)) {
      Records<Account> accounts = headway.records("ACCOUNT", Account.class);
      accounts.create("ann", new Account("Ann", 0));
      storage.withStream();

      Payments.rebuilding(
              headway, accounts.onChange(change -> log.add(change.version().id())), log::add)
          .awaitIdle(Duration.ofSeconds(30));
    }
    assertThat(log).containsExactly("replay BEGINS", "ann", "replay ENDS");
  }

  @Test
  void eventsBecomeMeters() {
    MeterRegistry registry = new SimpleMeterRegistry();

    Ecosystem.metrics(registry).on(new Event.Committed("ACCOUNT", 3, Duration.ZERO));

    assertThat(registry.summary("headway.batch", "type", "ACCOUNT").max()).isEqualTo(3);
  }
}
