package dev.headway.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.engine.Journals;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an adapter works out of a journal. */
class JournalTest {
  private static final Head HEAD = Journals.after(Journals.committed(1), 5, 2);

  @Test
  void theTotalsOfEntriesAreTheSumsOfTheirAdds() {
    assertThat(Addition.totals(additions(HEAD))).isEqualTo(Map.of("balance", BigDecimal.TEN));
  }

  @Test
  void theEntriesThatATrimLeavesLeadFromItsBaseToTheSameNewestVersion() {
    Trim trim = new Trim(HEAD.newest().key(), HEAD, 3);

    assertThat(trim.base().after(additions(trim.applyTo(HEAD)), 0).newest())
        .isEqualTo(HEAD.newest());
  }

  @Test
  void aJournalNeedsALiveVersion() {
    assertThatThrownBy(() -> Journals.after(Head.NONE, 1))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aTrimDropsOnlyTheVersionsOfItsEntriesAndNeverTheLastEntry() {
    Trim trim = new Trim(HEAD.newest().key(), HEAD, 2);

    assertThat(trim.dropped()).map(Entry::version).containsExactly(2L, 3L, 4L, 5L);
    assertThat(trim.holdsOn(Journals.after(Journals.committed(1), 2, 2))).isFalse();
  }

  private static List<Addition> additions(Head head) {
    return head.journal().entries().stream().map(Journal.Applied::addition).toList();
  }
}
