package dev.headway.engine.write;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.InvalidInputException;
import dev.headway.records.Version;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedWritesTest extends Rig {
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6})
  void aCycleOfNestedWritesIsRefusedAtOnceAndOnlyOnce(int length) {
    IntStream.range(0, length).forEach(i -> wallets.create("w" + i, Wallet.of(0)));
    settle();

    List<Throwable> failures =
        burst(
            length,
            i -> updateInside("w" + i, "w" + (i + 1) % length).handle((result, error) -> error));

    assertThat(failures)
        .filteredOn(Objects::nonNull)
        .singleElement()
        .satisfies(
            failure ->
                assertThat(failure.getCause())
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("in one transaction"));
    assertThat(millis()).isLessThan(200);
  }

  @Test
  void aChainThatOnceWentTheOtherWayIsNoCycle() {
    wallets.create("a", Wallet.of(0));
    wallets.create("b", Wallet.of(0));

    join(updateInside("a", "b"));
    join(updateInside("b", "a"));

    assertThat(wallets.get("a").orElseThrow().state().balance()).isEqualTo(2);
  }

  @Test
  void aNestedWriteThatHasEndedIsNoPartOfACycle() {
    wallets.create("a", Wallet.of(0));
    wallets.create("b", Wallet.of(0));
    var slow =
        wallets
            .async()
            .update(
                "a",
                wallet -> {
                  wallets.update("b", deposit(1));
                  sleep(300);
                  return wallet;
                });
    sleep(100);

    assertThat(join(updateInside("b", "a")).state().balance()).isEqualTo(2);
    assertThat(slow).isCompleted();
  }

  private CompletableFuture<Version<Wallet>> updateInside(String outer, String inner) {
    return wallets
        .async()
        .update(
            outer,
            wallet -> {
              sleep(5);
              wallets.update(inner, deposit(1));
              return deposit(1).apply(wallet);
            });
  }
}
