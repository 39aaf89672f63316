package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.port.CommitResult;
import dev.headway.port.HistoryMode;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;

/** A wallet "w1" that holds 100, and its balance as a counter that stays at 0 or above. */
abstract class AddFixture extends Fixture {
  Counter<Wallet> balance;

  AddFixture(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void createWallet() {
    balance = wallets.counter("balance", Bounds.atLeast(0));
    wallets.create("w1", Wallet.of(100));
    headway.flush();
    probe.takeCalls();
  }

  boolean hasShortcut() {
    return storage.versions().journals().isPresent()
        && storage.versions().historyMode() == HistoryMode.AFTER_UPDATE;
  }

  /**
   * Returns the method that an add reaches the store by, where nothing but the store rules the
   * shortcut out.
   */
  Class<?> addCall() {
    return hasShortcut() ? AddCall.class : CommitCall.class;
  }

  /**
   * Returns the methods by which the probed instance has written heads since this was last asked.
   */
  List<Class<?>> takeWrites() {
    return probe.takeCalls().stream()
        .filter(call -> call == AddCall.class || call == CommitCall.class)
        .toList();
  }

  /** Intercepts the next request that an add makes to change the head. */
  void onNextAdd(Function<Supplier<CommitResult>, CommitResult> interceptor) {
    if (hasShortcut()) {
      probe.once(AddCall.class, call -> interceptor.apply(call::proceed));
    } else {
      probe.once(CommitCall.class, call -> interceptor.apply(call::proceed));
    }
  }

  /** Has two other instances take turns at adding 1, which trims the journal now and then. */
  void othersAdd(int count) {
    List<Headway> others = List.of(another(), another());
    for (int i = 0; i < count; i++) {
      others.get(i % 2).records("WALLET", Wallet.class).add("w1", balance.by(1));
      others.get(i % 2).flush();
    }
  }

  static <T> Version<T> written(Outcome<T, OutOfBounds> outcome) {
    assertThat(outcome).isInstanceOf(Outcome.Written.class);
    return ((Outcome.Written<T, OutOfBounds>) outcome).version();
  }

  static <T> Outcome<T, OutOfBounds> below(String field, long bound, boolean replay) {
    return new Outcome.Refused<>(
        new OutOfBounds(field, OutOfBounds.Side.MIN, BigDecimal.valueOf(bound)), replay);
  }
}
