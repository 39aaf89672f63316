package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.conversations.Inbox;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidInputException;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Clocks that are far from the store's. */
abstract class ClockContract extends Fixture {
  private static final Duration YEAR = Duration.ofDays(365);
  private static final Instant FAR = Instant.parse("+10000-06-01T00:00:00Z");

  ClockContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void everyKindOfWriteFromSuchAClockGetsTheStoresTime() {
    for (Instant wrong : List.of(NOON.plus(YEAR), FAR, NOON.minus(YEAR), Instant.EPOCH)) {
      Headway instance = open(Headway.builder(storage).clock(InstantSource.fixed(wrong)));
      String id = wrong.toString();
      Records<Wallet> expiring =
          instance.records(
              "WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepFor(Duration.ofDays(1)));
      Inbox<String> inbox = instance.conversations(String.class).of("ann");

      assertThat(expiring.create(id, Wallet.of(0)).time()).isEqualTo(NOON);
      expiring.update(id, Wallet.deposit(1));
      assertThat(balances(id)).containsExactly(0L, 1L);
      assertThat(expiring.history(id).stream()).hasSize(2);
      assertThat(wallets.asOf(id, NOON).map(Version::number)).contains(2L);
      assertThat(instance.timeline("DEVICE", String.class).record(id, "up").time()).isEqualTo(NOON);
      inbox.start(id, "");
      inbox.touch(id);
      assertThat(inbox.get(id).orElseThrow().lastActivity()).isEqualTo(NOON);
    }
  }

  @Test
  void aReportIsNotAheadOfTheStoreBecauseItsSendersClockIs() {
    Timeline<String> devices =
        open(Headway.builder(storage).clock(InstantSource.fixed(NOON.plus(YEAR))))
            .timeline("DEVICE", String.class);

    assertThatThrownBy(() -> devices.record("d1", NOON.plus(YEAR), "up"))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void mendPutsRightARecordThatSuchAClockHasSpoilt() {
    for (Instant wrong : List.of(NOON.plus(YEAR), FAR)) {
      String id = wrong.toString();
      now = NOON;
      wallets.create(id, Wallet.of(0));
      try (Headway unchecked = Headway.on(new TimedStorage(storage, InstantSource.fixed(wrong)))) {
        unchecked.records("WALLET", Wallet.class).update(id, Wallet.deposit(1));
      }
      IntStream.range(0, 40).forEach(i -> wallets.update(id, Wallet.deposit(1)));
      now = NOON.plusSeconds(60);
      assertThatThrownBy(() -> wallets.asOf(id, now))
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContaining("mend");
      headway.flush();
      assertThat(rival.audit(id))
          .map(Finding::problem)
          .containsExactly(Finding.Problem.FUTURE_TIME);

      assertThat(rival.mend(id)).singleElement().matches(Finding::mended);

      assertThat(wallets.asOf(id, now).map(Version::number)).contains(42L);
      assertThat(wallets.asOf(id, NOON).map(Version::number)).contains(1L);
      assertThat(wallets.update(id, Wallet.deposit(1)).time()).isEqualTo(now);
      headway.flush();
      assertThat(rival.history(id).stream().skip(1).map(Version::time))
          .hasSize(42)
          .containsOnly(now);
      assertThat(rival.audit(id)).isEmpty();
    }
  }
}
