package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import dev.headway.port.JournalStore;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Retention;
import dev.headway.port.StoredVersion;
import dev.headway.port.Trim;
import dev.headway.records.Bounds;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The optional port for adds. A store without it must still get its adds, as commits. */
abstract class JournalStoreContract extends Fixture {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");
  private static final Add.Range ANY = between(-1000, 1000);

  private final Random random = new Random(1);
  private Head first = Head.NONE;

  JournalStoreContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void createWallet() {
    wallets.create("w1", Wallet.of(100));
    headway.flush();
    first = head();
  }

  @Test
  void j1_anAddAppendsItsEntryToWhateverOtherAddsLeft() {
    check(
        journals -> {
          Attributes note = Attributes.builder(1).put("reason", "why").build();
          Addition one = entry(part(5, ""));
          Addition two =
              new Addition(
                  id(),
                  NOON.minusSeconds(1),
                  List.of(
                      new Addition.Part(
                          amounts(new BigDecimal("-0.50")),
                          note,
                          new Retention(2, 60_000),
                          "r#1",
                          "print"),
                      new Addition.Part(
                          amounts(new BigDecimal("-0.50")), note, Retention.ALL, "r2", "")));

          assertThat(journals.add(add(first, one), TIMEOUT))
              .isEqualTo(new CommitResult.Added(first.after(List.of(one), 0)));
          assertThat(journals.add(add(first, two), TIMEOUT))
              .isEqualTo(new CommitResult.Added(first.after(List.of(one, two), 0)));

          assertThat(head()).isEqualTo(first.after(List.of(one, two), 0));
          assertThat(head().state().get("balance"))
              .isEqualTo(new Value.Num(new BigDecimal("104.00")));
          assertThat(List.of(head().latest(), head().base(), head().floor()))
              .containsExactly(4L, 1L, 2L);
        });
  }

  @Test
  void j1a_anAddFailsAfterACommit() {
    check(
        journals -> {
          wallets.update("w1", Wallet.deposit(1));
          assertFails(journals, add(first, entry(part(1, ""))));
        });
  }

  @Test
  void j1a_anAddFailsAfterAClaim() {
    check(
        journals -> {
          Head claimed = storage.versions().claim(KEY, TIMEOUT);
          assertFails(journals, add(first, entry(part(1, ""))));
          assertThat(added(journals, claimed).awaitsClaimer()).isFalse();
          assertThat(storage.versions().claim(KEY, TIMEOUT).awaitsClaimer()).isTrue();
        });
  }

  @Test
  void j1b_anAddFailsOnceTheNewestVersionThatItSawIsTrimmed() {
    check(
        journals -> {
          Head second = added(journals, first);
          Head third = added(journals, second);
          journals.trim(new Trim(KEY, added(journals, third), 2), TIMEOUT);

          assertFails(journals, add(first, entry(part(1, ""))));
          assertFails(journals, add(second, entry(part(1, ""))));
          assertThat(added(journals, third).latest()).isEqualTo(5);
        });
  }

  @Test
  void j1b_anAddOrACommitFailsIfTheVersionThatItSawHasAnotherOwner() {
    check(
        journals -> {
          added(journals, first);
          Head lostInARestore = first.after(List.of(entry(part(1, ""))), 0);

          assertFails(journals, add(lostInARestore, entry(part(1, ""))));
          assertThat(takeOver(lostInARestore)).isInstanceOf(CommitResult.Conflict.class);
        });
  }

  @Test
  void j1c_anAddFailsFromItsLimitOn() {
    check(
        journals -> {
          added(journals, first);
          assertFails(journals, new Add(KEY, first, entry(part(1, "")), 2, Map.of("balance", ANY)));
          assertThat(
                  journals.add(
                      new Add(KEY, first, entry(part(1, "")), 3, Map.of("balance", ANY)), TIMEOUT))
              .isInstanceOf(CommitResult.Added.class);
        });
  }

  @Test
  void j1d_anAddThatIsSentAgainDoesNotLandAgain() {
    check(
        journals -> {
          Add add = add(first, entry(part(1, "")));
          journals.add(add, TIMEOUT);
          added(journals, first);
          assertFails(journals, add);
        });
  }

  @Test
  void j1d_anAddFailsIfOneOfItsRequestIdsIsInTheJournal() {
    check(
        journals -> {
          journals.add(add(first, entry(part(1, "r1"), part(1, "r22"))), TIMEOUT);
          assertFails(journals, add(first, entry(part(1, "r3"), part(1, "r22"))));
          assertThat(journals.add(add(first, entry(part(1, "r2"))), TIMEOUT))
              .isInstanceOf(CommitResult.Added.class);
        });
  }

  @Test
  void j1e_anAddFailsOutsideItsRanges() {
    check(
        journals -> {
          for (Map<String, Add.Range> ranges :
              List.of(
                  Map.of("balance", between(101, 200)),
                  Map.of("balance", between(0, 99)),
                  Map.of("balance", ANY, "owner", ANY),
                  Map.of("balance", ANY, "absent", ANY))) {
            assertFails(journals, new Add(KEY, first, entry(part(1, "")), 100, ranges));
          }
          assertThat(
                  journals.add(
                      new Add(
                          KEY,
                          first,
                          entry(part(1, "")),
                          100,
                          Map.of("balance", between(100, 100))),
                      TIMEOUT))
              .isInstanceOf(CommitResult.Added.class);
        });
  }

  @Test
  void j1_aCommitTakesTheJournalOverEvenIfItHasBeenTrimmedSince() {
    check(
        journals -> {
          journals.add(
              add(
                  first,
                  entry(
                      new Addition.Part(
                          amounts(new BigDecimal("0.50")),
                          Attributes.EMPTY,
                          new Retention(1, 60_000),
                          "r1",
                          ""))),
              TIMEOUT);
          Head seen = added(journals, first);
          journals.trim(new Trim(KEY, seen, 1), TIMEOUT);

          assertThat(takeOver(seen)).isEqualTo(new CommitResult.Committed());
          assertThat(head()).isEqualTo(takenOver(seen));
        });
  }

  @Test
  void j2_aTrimDropsAPrefixAndWhatTheHeadCarriedBeforeIt() {
    check(
        journals -> {
          journals.add(
              add(
                  first,
                  entry(
                      new Addition.Part(
                          amounts(new BigDecimal("0.50")),
                          Attributes.EMPTY,
                          new Retention(2, 60_000),
                          "r1",
                          ""),
                      part(1, "r2"))),
              TIMEOUT);
          Trim trim = new Trim(KEY, added(journals, first), 1);
          journals.add(add(first, entry(part(1, "r3"))), TIMEOUT);
          Head before = head();

          assertThat(journals.trim(trim, TIMEOUT)).isTrue();

          assertThat(head()).isEqualTo(trim.applyTo(before));
          assertThat(head().token()).isEqualTo(before.token());
          assertThat(head().carried().stream().map(StoredVersion::number)).containsExactly(4L, 5L);
          assertThat(head().carriedMarkers().stream().map(Marker::requestId)).containsExactly("r3");
        });
  }

  @Test
  void j2_aTrimFailsAfterAnotherTrimOrACommit() {
    check(
        journals -> {
          IntStream.range(0, 4).forEach(i -> added(journals, first));
          Trim trim = new Trim(KEY, head(), 1);
          journals.trim(trim, TIMEOUT);
          Head trimmed = head();

          assertThat(journals.trim(trim, TIMEOUT)).isFalse();
          assertThat(head()).isEqualTo(trimmed);

          takeOver(trimmed);
          Head later = added(journals, added(journals, head()));
          assertThat(journals.trim(new Trim(KEY, trimmed, 1), TIMEOUT)).isFalse();
          assertThat(head()).isEqualTo(later);
        });
  }

  @Test
  void j3_aFenceRaisesTheTurnOnceAndCreatesNothing() {
    check(
        journals -> {
          Head seen = added(journals, first);

          assertThat(journals.fence(KEY, 0, TIMEOUT)).isEqualTo(seen.fenced());
          assertThat(journals.fence(KEY, 0, TIMEOUT)).isEqualTo(seen.fenced());
          assertThat(head().awaitsClaimer()).isFalse();
          assertFails(journals, add(seen, entry(part(1, ""))));

          RecordKey absent = new RecordKey("WALLET", "w2");
          assertThat(journals.fence(absent, 0, TIMEOUT)).isEqualTo(Head.NONE);
          assertThat(storage.versions().head(absent, TIMEOUT)).isEqualTo(Head.NONE);
        });
  }

  @Test
  void j4_aMarkedClaimShowsUntilTheNextCommit() {
    check(
        journals -> {
          assertThat(journals.markedClaim(KEY, TIMEOUT))
              .isEqualTo(first.claimedWithMark())
              .matches(Head::awaitsClaimer);
          rival.update("w1", Wallet.deposit(1));
          Head used = head();
          assertThat(used.awaitsClaimer()).isFalse();
          assertThat(journals.markedClaim(KEY, TIMEOUT)).isEqualTo(used.claimedWithMark());
          assertThat(journals.markedClaim(new RecordKey("WALLET", "w2"), TIMEOUT))
              .isEqualTo(Head.NONE);
        });
  }

  private void check(Consumer<JournalStore> duty) {
    storage
        .versions()
        .journals()
        .ifPresentOrElse(
            duty,
            () -> {
              wallets.add("w1", wallets.counter("balance", Bounds.none()).by(1));
              assertThat(head().journal()).isEqualTo(Journal.NONE);
              assertThat(balances("w1")).containsExactly(100L, 101L);
            });
  }

  private void assertFails(JournalStore journals, Add add) {
    Head before = head();
    assertThat(journals.add(add, TIMEOUT)).isInstanceOf(CommitResult.Conflict.class);
    assertThat(head()).isEqualTo(before);
  }

  private Head added(JournalStore journals, Head seen) {
    CommitResult result = journals.add(add(seen, entry(part(1, ""))), TIMEOUT);
    assertThat(result).isInstanceOf(CommitResult.Added.class);
    return ((CommitResult.Added) result).head();
  }

  private CommitResult takeOver(Head seen) {
    return storage
        .versions()
        .commit(List.of(new Commit(KEY, seen, takenOver(seen), List.of())), TIMEOUT);
  }

  private static Head takenOver(Head seen) {
    return new Head(
        new Head.Token(seen.latest(), "fence", 0),
        seen.newest(),
        seen.floor(),
        seen.expiring(),
        List.of(),
        seen.carried(),
        seen.carriedMarkers(),
        List.of(),
        List.of(),
        seen.journal().afterCommit(0));
  }

  private Head head() {
    return storage.versions().head(KEY, TIMEOUT);
  }

  private Addition entry(Addition.Part... parts) {
    return new Addition(id(), NOON.plusSeconds(1), List.of(parts));
  }

  private String id() {
    byte[] bytes = new byte[12];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }

  private static Add add(Head seen, Addition entry) {
    return new Add(KEY, seen, entry, 100, Map.of("balance", ANY));
  }

  private static Addition.Part part(long amount, String requestId) {
    return new Addition.Part(
        amounts(BigDecimal.valueOf(amount)), Attributes.EMPTY, Retention.ALL, requestId, "");
  }

  private static Attributes amounts(BigDecimal amount) {
    return Attributes.EMPTY.with("balance", new Value.Num(amount));
  }

  private static Add.Range between(long low, long high) {
    return new Add.Range(BigDecimal.valueOf(low), BigDecimal.valueOf(high));
  }
}
