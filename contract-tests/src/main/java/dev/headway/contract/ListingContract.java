package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.paging.Listing;
import dev.headway.paging.TableListing;
import dev.headway.port.Entry;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The lists of all records and all timelines of a type. */
abstract class ListingContract extends Fixture {
  private static final ScanOptions UNPACED =
      ScanOptions.defaults()
          .withItemsPerSecond(Integer.MAX_VALUE)
          .withReadUnitsPerSecond(Integer.MAX_VALUE);

  ListingContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void v13EveryLiveRecordComesOnceByStreamByPageAndInParallel() {
    List<Version<Wallet>> live =
        IntStream.range(0, 7).mapToObj(i -> wallets.create("w#" + i, Wallet.of(i))).toList();
    Stream.of("deleted", "erased").forEach(id -> wallets.create(id, Wallet.of(0)));
    wallets.delete("deleted");
    wallets.erase("erased");
    wallets.settle("fenced", "request");
    headway.records("WALLET2", Wallet.class).create("other", Wallet.of(0));
    headway.timeline("WALLET", String.class).record("timeline", "up");

    assertEachWay(
        wallets.all(UNPACED), found -> assertThat(found).containsExactlyInAnyOrderElementsOf(live));
  }

  @Test
  void everyHistoryIsAsItsOwnListShowsIt() {
    Records<Wallet> lastTwo =
        headway.records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(2));
    Records<Wallet> forADay =
        headway.records(
            "WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepFor(Duration.ofDays(1)));
    write(wallets, "plain", 4);
    write(lastTwo, "pruned", 5);
    write(forADay, "expired", 3);
    now = NOON.plus(Duration.ofDays(2));
    write(forADay, "expired", 2);
    write(wallets, "erased", 2);
    wallets.erase("erased");
    headway.flush();
    storage
        .versions()
        .delete(List.of(new ItemId.OfVersion(new RecordKey("WALLET", "expired"), 1)), TIMEOUT);
    probe.cut(WriteCall.class);
    write(wallets, "carried", 2);

    assertEachWay(
        rival.allVersions(UNPACED),
        found ->
            assertThat(
                    found.stream()
                        .collect(
                            Collectors.groupingBy(
                                Version::id,
                                Collectors.mapping(Version::number, Collectors.toList()))))
                .isEqualTo(
                    Map.of(
                        "plain",
                        range(1, 4),
                        "pruned",
                        range(4, 5),
                        "expired",
                        range(4, 5),
                        "erased",
                        range(3, 3),
                        "carried",
                        range(1, 2))));
  }

  @Test
  void aMissingVersionIsReportedAndSkippedOnlyOnRequest() {
    write(wallets, "w1", 3);
    // The next commit takes these versions off the head.
    headway.flush();
    write(wallets, "w1", 2);
    headway.flush();
    storage
        .versions()
        .delete(List.of(new ItemId.OfVersion(new RecordKey("WALLET", "w1"), 2)), TIMEOUT);

    assertThatThrownBy(() -> wallets.allVersions(UNPACED).stream().toList())
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("version 2");
    headway.records("WALLET", String.class).create("w2", "no wallet");
    List<HeadwayException> errors = new ArrayList<>();
    assertThat(
            numbers(
                wallets
                    .allVersions(UNPACED)
                    .skippingUnreadable(errors::add)
                    .inParallel(2)
                    .stream()))
        .containsExactly(1L, 3L, 4L, 5L);
    assertThat(errors)
        .<Class<?>>map(Object::getClass)
        .containsExactlyInAnyOrder(DamagedDataException.class, UnreadableStateException.class);
  }

  @Test
  void aCursorShowsNothingThatWasErasedSinceItsPage() {
    write(wallets, "w1", 4);
    headway.flush();
    String cursor = wallets.allVersions(UNPACED).page(1).cursor().orElseThrow();
    List<Entry> items =
        List.copyOf(
            storage.versions().versions(new RecordKey("WALLET", "w1"), 1, 4, 4, TIMEOUT).items());
    wallets.erase("w1");
    storage.versions().write(items, TIMEOUT);

    assertThat(wallets.allVersions(UNPACED).page(9, cursor).items()).isEmpty();
    assertThatThrownBy(() -> wallets.all(UNPACED).page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(() -> wallets.allVersions(UNPACED).inParallel(2).page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
  }

  @Test
  void aScanStopsAtItsBudgetAndGoesOnFromTheCursorThatItReported() {
    Stream.of("a", "b", "c").forEach(id -> write(wallets, id, 3));
    headway.flush();
    List<ScanReport> reports = new ArrayList<>();
    ScanOptions options = UNPACED.withMaxItems(2).withProgress(reports::add);
    List<Version<Wallet>> found = new ArrayList<>(wallets.allVersions(options).stream().toList());

    assertThat(found).hasSizeLessThan(9);
    for (int run = 0; run < 20 && reports.get(reports.size() - 1).cursor().isPresent(); run++) {
      found.addAll(
          wallets
              .allVersions(
                  options.withCursor(reports.get(reports.size() - 1).cursor().orElseThrow()))
              .stream()
              .toList());
    }
    assertThat(found).hasSize(9).doesNotHaveDuplicates();
  }

  @Test
  void everyTimelineComesWithItsLatestReportOrWithAll() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    headway
        .timeline(
            "DEVICE", String.class, TimelineOptions.<String>defaults().keepFor(Duration.ofDays(1)))
        .record("expired", "up");
    now = NOON.plus(Duration.ofDays(2));
    List<String> ids = List.of("a", "b", "c");
    ids.forEach(
        id ->
            IntStream.range(0, 3)
                .forEach(i -> devices.record(id, NOON.plusSeconds(i / 2), id + i)));
    headway.records("DEVICE", Wallet.class).create("record", Wallet.of(0));

    assertEachWay(
        devices.all(UNPACED),
        found -> assertThat(found).map(Report::state).containsExactlyInAnyOrder("a2", "b2", "c2"));
    assertPages(
        devices.all(UNPACED.withMaxItems(2)),
        5,
        found -> assertThat(found).map(Report::state).containsExactlyInAnyOrder("a2", "b2", "c2"));
    assertEachWay(
        devices.allReports(UNPACED),
        found ->
            assertThat(found.stream().collect(Collectors.groupingBy(Report::id)))
                .isEqualTo(
                    ids.stream()
                        .collect(
                            Collectors.toMap(
                                id -> id, id -> devices.reports(id).stream().toList()))));
  }

  private static <T> void assertEachWay(TableListing<T> listing, Consumer<List<T>> check) {
    for (Listing<T> list : List.of(listing, listing.inParallel(3))) {
      check.accept(list.stream().toList());
      assertPages(list, 2, check);
    }
  }

  private static <T> void assertPages(Listing<T> listing, int size, Consumer<List<T>> check) {
    check.accept(pages(listing, size).stream().flatMap(List::stream).toList());
  }

  private static void write(Records<Wallet> records, String id, int count) {
    IntStream.range(0, count).forEach(i -> records.createOrUpdate(id, before -> Wallet.of(i)));
  }
}
