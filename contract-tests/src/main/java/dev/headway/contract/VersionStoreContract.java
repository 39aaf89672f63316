package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The port itself, without the library in front of it. */
abstract class VersionStoreContract extends Fixture {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");
  private static final RecordKey DEVICE =
      new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", "");
  private static final Instant TIME = Instant.parse("2027-01-02T07:00:00.123Z");

  VersionStoreContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void v1_aHeadComesBackAsItWasCommitted() {
    assertThat(store().head(KEY, TIMEOUT)).isEqualTo(Head.NONE);
    Marker refusal =
        new Marker(
            KEY,
            "r#1",
            "print",
            Marker.Answer.REFUSED,
            2,
            "b",
            Attributes.builder(1).put("why", "no").build());
    Head head =
        new Head(
            new Head.Token(3, "b", 0),
            version(3, "b"),
            2,
            new Head.Expiring(2, 3),
            List.of(new IndexEntry(GSI2, "p", "s")),
            List.of(version(2, "a"), version(3, "b")),
            List.of(refusal));

    assertThat(commit(Head.NONE, head)).isEqualTo(new CommitResult.Committed());

    RecordKey other = new RecordKey("WALLET", "w2");
    assertThat(store().heads(List.of(other, KEY), TIMEOUT)).containsExactly(Head.NONE, head);
  }

  @Test
  void v2_aCommitLandsOnlyOnItsWholeToken() {
    Head first = head(1, "a");
    commit(Head.NONE, first);

    for (Head stale : List.of(Head.NONE, head(1, "other"), head(2, "a"), first.claimed())) {
      assertThat(commit(stale, head(3, "z"))).isInstanceOf(CommitResult.Conflict.class);
    }
    assertThat(store().head(KEY, TIMEOUT)).isEqualTo(first);
  }

  @Test
  void v2_aCommitThatIsSentAgainDoesNotLandAgain() {
    commit(Head.NONE, head(1, "a"));
    commit(head(1, "a"), head(2, "b"));
    commit(head(2, "b"), head(3, "c"));

    assertThat(commit(head(1, "a"), head(2, "b"))).isInstanceOf(CommitResult.Conflict.class);
    assertThat(store().head(KEY, TIMEOUT)).isEqualTo(head(3, "c"));
  }

  @Test
  void v5_aClaimFailsEarlierCommitsAndCreatesNothing() {
    assertThat(store().claim(KEY, TIMEOUT)).isEqualTo(Head.NONE);
    assertThat(store().head(KEY, TIMEOUT)).isEqualTo(Head.NONE);
    Head first = head(1, "a");
    commit(Head.NONE, first);

    assertThat(store().claim(KEY, TIMEOUT)).isEqualTo(first.claimed());

    assertThat(commit(first, head(2, "b"))).isInstanceOf(CommitResult.Conflict.class);
    assertThat(commit(first.claimed(), head(2, "b").claimed()))
        .isEqualTo(new CommitResult.Committed());
  }

  @Test
  @NeedsTransactions
  void v3_commitsLandTogetherWithTheirEntriesOrNotAtAll() {
    RecordKey other = new RecordKey("WALLET", "w2");
    StoredVersion first = new StoredVersion(other, 1, TIME, "b", Attributes.EMPTY);
    Commit second =
        new Commit(
            other,
            Head.NONE,
            new Head(
                new Head.Token(1, "b", 0),
                first,
                1,
                Head.Expiring.NONE,
                List.of(),
                List.of(),
                List.of()),
            List.of(first));
    Commit sound = new Commit(KEY, Head.NONE, head(1, "b"), List.of(version(1, "b")));

    assertThat(
            store()
                .commit(
                    List.of(
                        sound,
                        new Commit(other, head(1, "stale"), second.next(), second.entries())),
                    TIMEOUT))
        .isInstanceOf(CommitResult.Conflict.class);
    assertThat(store().heads(List.of(KEY, other), TIMEOUT)).containsOnly(Head.NONE);
    assertThat(store().version(KEY, 1, TIMEOUT)).isEmpty();

    assertThat(store().commit(List.of(sound, second), TIMEOUT))
        .isEqualTo(new CommitResult.Committed());
    assertThat(store().heads(List.of(KEY, other), TIMEOUT))
        .containsExactly(sound.next(), second.next());
    assertThat(store().version(other, 1, TIMEOUT)).contains(first);
  }

  @Test
  void v4_aCommitThatLandsIsNeverReportedAsNotApplied() {
    Head base = Head.NONE;
    for (int number = 1; number <= 20; number++) {
      Head next = head(number, "c" + number);
      CommitResult result = commit(base, next);
      base = store().head(KEY, TIMEOUT);
      if (base.equals(next)) {
        assertThat(result)
            .isInstanceOfAny(CommitResult.Committed.class, CommitResult.Unknown.class);
      } else {
        assertThat(result).isInstanceOfAny(CommitResult.TryAgain.class, CommitResult.Unknown.class);
      }
    }
  }

  @Test
  void v6_versionsComeInNumberOrder() {
    write(LongStream.rangeClosed(1, 12).<Entry>mapToObj(number -> version(number, "a")).toList());

    assertThat(numbers(1, 12, 12)).isEqualTo(range(1, 12));
    assertThat(numbers(11, 9, 12)).containsExactly(11L, 10L, 9L);
    assertThat(store().version(KEY, 10, TIMEOUT)).contains(version(10, "a"));
    assertThat(store().version(KEY, 13, TIMEOUT)).isEmpty();
  }

  @Test
  void v7_aSliceThatStopsEarlySaysWhereToResume() {
    write(LongStream.rangeClosed(1, 9).<Entry>mapToObj(number -> version(number, "a")).toList());

    assertThat(numbers(1, 9, 2)).isEqualTo(range(1, 9));
    assertThat(numbers(8, 2, 3)).containsExactly(8L, 7L, 6L, 5L, 4L, 3L, 2L);
  }

  @Test
  void v9_aReportKeepsItsPlaceAgainstAnotherState() {
    assertThat(store().put(report(0, "", "first"), TIMEOUT)).isTrue();
    assertThat(store().put(report(0, "", "first"), TIMEOUT)).isTrue();
    assertThat(store().put(report(0, "", "second"), TIMEOUT)).isFalse();

    assertThat(reports(StoredReport.Place.firstAt(TIME), StoredReport.Place.lastAt(TIME)))
        .containsExactly(report(0, "", "first"));
  }

  @Test
  void v10_reportsComeInOrderOfPlace() {
    List<StoredReport> ordered =
        List.of(
            report(0, "", "a"), report(0, "slot", "b"), report(1, "", "c"), report(1000, "", "d"));
    Stream.of(2, 0, 3, 1).forEach(index -> store().put(ordered.get(index), TIMEOUT));

    assertThat(reports(ordered.get(0).place(), ordered.get(3).place())).isEqualTo(ordered);
    assertThat(reports(ordered.get(2).place(), ordered.get(1).place()))
        .containsExactly(ordered.get(2), ordered.get(1));
  }

  @Test
  void v11_anIndexShowsAHeadOnlyUnderItsCurrentKeys() {

    Function<String, Head> at =
        sort ->
            new Head(
                new Head.Token(1, sort, 0),
                version(1, sort),
                1,
                Head.Expiring.NONE,
                List.of(new IndexEntry(GSI2, "p", sort)),
                List.of(),
                List.of());
    commit(Head.NONE, at.apply("b"));
    commit(at.apply("b"), at.apply("c"));

    eventually(
        () ->
            assertThat(
                    store()
                        .query(new IndexRange(GSI2, "p", "a", "z", false), null, 10, TIMEOUT)
                        .items())
                .extracting(IndexHit::sort)
                .containsExactly("c"));
  }

  @Test
  void v12_aScanComesToEachHeadOfItsTypeOnce() {
    List<String> ids = List.of("a", "b", "c", "d", "e");
    ids.forEach(id -> wallets.create(id, Wallet.of(0)));
    headway.records("OTHER", Wallet.class).create("a", Wallet.of(0));
    headway.flush();

    assertThat(
            all(
                (Attributes after) ->
                    store().scan(RecordKey.Kind.RECORD, "WALLET", after, 2, TIMEOUT)))
        .extracting(RecordKey::id)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void v8_entriesAreMissingUntilTheyAreWritten() {
    Marker marker = new Marker(KEY, "r1", "", Marker.Answer.APPLIED, 1, "a", Attributes.EMPTY);
    List<Entry> entries = List.of(version(1, "a"), marker);
    assertThat(store().missing(entries, TIMEOUT)).containsExactlyInAnyOrderElementsOf(entries);

    write(entries);

    assertThat(store().missing(entries, TIMEOUT)).isEmpty();
    assertThat(store().markers(KEY, Set.of("r1", "r2"), TIMEOUT)).containsExactly(marker);
    assertThat(all((String after) -> store().allMarkers(KEY, after, 1, TIMEOUT)))
        .containsExactly(marker);

    assertThat(store().delete(entries.stream().map(Entry::id).toList(), TIMEOUT)).isEmpty();
    assertThat(store().missing(entries, TIMEOUT)).hasSize(2);
  }

  @Test
  void v8_aBatchOfAnySizeIsDoneOrReturned() {
    List<Entry> entries =
        IntStream.rangeClosed(1, 110).<Entry>mapToObj(number -> version(number, "a")).toList();

    write(entries);
    assertThat(store().missing(entries, TIMEOUT)).isEmpty();

    List<ItemId> left = store().delete(entries.stream().map(Entry::id).toList(), TIMEOUT);
    assertThat(store().missing(entries, TIMEOUT))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            entries.stream().filter(entry -> !left.contains(entry.id())).toList());
  }

  private VersionStore store() {
    return storage.versions();
  }

  private CommitResult commit(Head base, Head next) {
    return store().commit(List.of(new Commit(KEY, base, next, List.of())), TIMEOUT);
  }

  private void write(List<Entry> entries) {
    List<Entry> left = entries;
    for (int attempt = 0; attempt < 10 + entries.size() && !left.isEmpty(); attempt++) {
      left = store().write(left, TIMEOUT);
    }
    assertThat(left).isEmpty();
  }

  private List<Long> numbers(long first, long last, int limit) {
    return all(
            (Long next) -> {
              Slice<StoredVersion, Long> slice =
                  store().versions(KEY, next == null ? first : next, last, limit, TIMEOUT);
              assertThat(slice.items()).hasSizeLessThanOrEqualTo(limit);
              return slice;
            })
        .stream()
        .map(StoredVersion::number)
        .toList();
  }

  private List<StoredReport> reports(StoredReport.Place first, StoredReport.Place last) {
    return all((Attributes after) -> store().reports(DEVICE, first, last, after, 3, TIMEOUT));
  }

  private static StoredReport report(long nanos, String slot, String text) {
    return new StoredReport(
        DEVICE,
        new StoredReport.Place(TIME.plusNanos(nanos), slot),
        Attributes.builder(1).put("text", text).build(),
        0);
  }

  private static Head head(long latest, String commitId) {
    return new Head(
        new Head.Token(latest, commitId, 0),
        version(latest, commitId),
        1,
        Head.Expiring.NONE,
        List.of(),
        List.of(),
        List.of());
  }

  private static StoredVersion version(long number, String commitId) {
    Attributes state =
        Attributes.builder(2).put("balance", number).put("only" + number, "here").build();
    return new StoredVersion(KEY, number, TIME.plusSeconds(number), commitId, state);
  }
}
