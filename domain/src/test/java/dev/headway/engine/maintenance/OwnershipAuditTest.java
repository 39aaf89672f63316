package dev.headway.engine.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.port.Commit;
import dev.headway.port.Head;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Version items that the record's own commits did not write. */
class OwnershipAuditTest extends Rig {
  @Test
  void itemsWithoutAStampAreCountedFromTheFirst() {
    rivalWrites(5);
    restamp("", 2, 4);

    assertThat(wallets.audit("w1")).containsExactly(overwritten("2 version items, from 2 on"));
  }

  @Test
  void theVersionsThatOtherCodeIsKnownToHaveWrittenNeedNoStamp() {
    rivalWrites(6);
    restamp("", 2, 3, 4, 5);
    Head head = head();
    Head marked =
        new Head(
            head.claimed().token(),
            head.newest(),
            head.floor(),
            head.expiring(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(new Head.Range(3, 4)),
            head.journal());
    store.commit(List.of(new Commit(KEY, head, marked, List.of())), ANY);

    assertThat(wallets.audit("w1")).containsExactly(overwritten("2 version items, from 2 on"));
  }

  @Test
  void theNewestItemMustHaveTheHeadsStamp() {
    rivalWrites(2);
    restamp("another", 2);

    assertThat(wallets.audit("w1")).containsExactly(overwritten("1 version items, from 2 on"));
  }

  @Test
  void anItemWhoseVersionTheHeadStillCarriesIsOnlyUnwritten() {
    wallets.create("w1", Wallet.of(0));
    settle();
    restamp("another", 1);

    assertThat(wallets.audit("w1"))
        .map(Finding::problem)
        .containsExactly(Finding.Problem.UNWRITTEN);
  }

  @ParameterizedTest
  @CsvSource({"0,have no head", "1,lie beyond the head"})
  void anOrphanedItemIsReportedWithWhatBecameOfTheHead(int versions, String detail) {
    rivalWrites(versions);
    store.write(List.of(new StoredVersion(KEY, 7, NOON, "another", Attributes.EMPTY)), ANY);

    assertThat(wallets.audit("w1"))
        .singleElement()
        .extracting(Finding::detail)
        .asString()
        .startsWith("version items up to 7 " + detail);
  }

  private void restamp(String commitId, long... numbers) {
    for (long number : numbers) {
      StoredVersion item = store.version(KEY, number, ANY).orElseThrow();
      deleteItems(number);
      store.write(
          List.of(new StoredVersion(KEY, number, item.time(), commitId, item.state())), ANY);
    }
  }

  private static Finding overwritten(String which) {
    return new Finding(
        "w1", Finding.Problem.OVERWRITTEN, which + ", lack their stamp or have another's", false);
  }
}
