package dev.headway.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an adapter gets that implements only the abstract methods of {@link VersionStore}. */
class DerivedCallsTest extends Rig {
  private final VersionStore minimal =
      (VersionStore)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {VersionStore.class},
              (proxy, method, args) ->
                  method.isDefault()
                      ? InvocationHandler.invokeDefault(proxy, method, args)
                      : method.invoke(storage, args));

  @Test
  void itWritesHistoryAfterTheUpdateAndReservesNoName() {
    assertThat(minimal.historyMode()).isEqualTo(HistoryMode.AFTER_UPDATE);
    assertThat(minimal.reserves("PK")).isFalse();
  }

  @Test
  void aClaimRaisesTheTurnByACommitAndCreatesNoHead() {
    assertThat(minimal.claim(KEY, ANY)).isEqualTo(Head.NONE);
    rivalWrites(1);
    Head before = head();

    assertThat(minimal.claim(KEY, ANY)).isEqualTo(before.claimed()).isEqualTo(head());
  }

  @Test
  void aClaimThatIsNotConfirmedIsToBeTriedAgainAndKeepsItsCause() {
    rivalWrites(1);
    for (CommitResult result :
        List.of(new CommitResult.TryAgain(down), new CommitResult.Unknown(down))) {
      once(CommitCall.class, call -> result);

      assertThatThrownBy(() -> minimal.claim(KEY, ANY))
          .isInstanceOf(StoreUnavailableException.class)
          .hasCause(down);
    }
  }

  @Test
  void anEntryIsMissingUnlessItsOwnItemIsThereAndAMessageAlwaysIs() {
    rival.create("w1", Wallet.of(0), WriteOptions.requestId("r1"));
    Entry version = store.version(KEY, 1, ANY).orElseThrow();
    Entry marker = store.markers(KEY, Set.of("r1"), ANY).get(0);
    List<Entry> missing =
        List.of(
            new StoredVersion(KEY, 1, NOON, "another", Attributes.EMPTY),
            new StoredVersion(KEY, 2, NOON, version.commitId(), Attributes.EMPTY),
            new Marker(
                KEY, "r2", "", Marker.Answer.APPLIED, 1, version.commitId(), Attributes.EMPTY),
            new StoredMessage(
                KEY, 1, NOON, 1, version.commitId(), new StoredMessage.Link(0, 0), 0, 1, 0, null));

    assertThat(
            minimal.missing(
                Stream.concat(Stream.of(version, marker), missing.stream()).toList(), ANY))
        .isEqualTo(missing);
  }
}
