package dev.headway.engine.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.engine.Rig;
import dev.headway.errors.NotFoundException;
import dev.headway.records.Records;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which unknown fields a revert by an older deployment keeps. */
class RevertTest extends Rig {
  record Newer(String owner, long balance, String secret) {}

  private Records<Newer> newer;

  @BeforeEach
  void createWallet() {
    newer = other.records("WALLET", Newer.class);
    newer.create("w1", new Newer("ann", 1, null));
  }

  @Test
  void aFieldThatWasAddedSinceIsKept() {
    newer.update("w1", old -> new Newer("ann", 2, "of ann"));

    assertThat(revertToFirst()).isEqualTo(new Newer("ann", 1, "of ann"));
  }

  @Test
  void itIsKeptAcrossADeleteAndARestore() {
    newer.update("w1", old -> new Newer("ann", 2, "of ann"));
    newer.delete("w1");
    newer.restore("w1");

    assertThat(revertToFirst()).isEqualTo(new Newer("ann", 1, "of ann"));
  }

  @Test
  void aFieldOfARecordThatWasCreatedAnewIsNotGivenToTheEarlierOne() {
    newer.delete("w1");
    newer.create("w1", new Newer("bob", 2, "of bob"));

    assertThat(revertToFirst()).isEqualTo(new Newer("ann", 1, null));
  }

  @Test
  void theVersionsBetweenAreNotReadUnlessAnUnknownFieldDependsOnThem() {
    newer.update("w1", old -> new Newer("ann", 2, null));

    assertThat(revertToFirst()).isEqualTo(new Newer("ann", 1, null));
    assertThat(requests(VersionsCall.class)).isEmpty();
  }

  @Test
  void theVersionThatErasedARecordCannotBeRevertedTo() {
    long erased = newer.erase("w1").number();
    newer.create("w1", new Newer("bob", 2, null));

    assertThatThrownBy(() -> wallets.revert("w1", erased))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("erased");
  }

  private Newer revertToFirst() {
    wallets.revert("w1", 1);
    return newer.get("w1").orElseThrow().state();
  }
}
