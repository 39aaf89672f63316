package dev.headway.engine.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Listing;
import dev.headway.paging.Page;
import dev.headway.paging.TableListing;
import dev.headway.records.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pace of a list of all records. */
class ScanListingTest extends Rig {
  private final ScanOptions tenASecond = ScanOptions.defaults().withItemsPerSecond(10);

  @BeforeEach
  void write() {
    IntStream.range(0, 30).forEach(i -> rival.create("w" + i, Wallet.of(i)));
    latency = 0;
    startListing();
  }

  @Test
  void aStreamKeepsToTheRateAndReportsItsEnd() {
    List<ScanReport> reports = new ArrayList<>();

    assertThat(wallets.all(tenASecond.withProgress(reports::add)).stream()).hasSize(30);

    assertThat(millis()).isBetween(2800L, 3100L);
    assertThat(reports.get(reports.size() - 1))
        .isEqualTo(new ScanReport(30, 30, 0, 0, List.of(), Optional.empty()));
  }

  @Test
  void pagesOneAfterAnotherKeepToItToo() {
    Listing<Version<Wallet>> all = wallets.all(tenASecond);
    for (Page<Version<Wallet>> page = all.page(1); page.cursor().isPresent(); ) {
      page = all.page(1, page.cursor().orElseThrow());
    }

    assertThat(millis()).isBetween(2800L, 3100L);
  }

  @Test
  void sizesOutOfRangeAndAClosedInstanceAreRefused() {
    TableListing<Version<Wallet>> all = wallets.all(tenASecond);

    assertThat(all.inParallel(64).page(1).items()).hasSize(1);
    Stream.<Runnable>of(() -> all.inParallel(0), () -> all.inParallel(65), () -> all.page(0))
        .forEach(call -> assertThatThrownBy(call::run).isInstanceOf(InvalidInputException.class));
    headway.close();
    assertThatThrownBy(() -> all.page(1)).isInstanceOf(CallAbortedException.class);
  }
}
