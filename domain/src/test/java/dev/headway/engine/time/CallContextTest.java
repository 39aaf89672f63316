package dev.headway.engine.time;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.engine.WalletRig;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.NotFoundException;
import dev.headway.records.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallContextTest extends WalletRig {
  private static final ThreadLocal<String> TRACE = new ThreadLocal<>();

  private final List<String> seen = new ArrayList<>();

  @AfterEach
  void clear() {
    TRACE.remove();
  }

  @Test
  void eachFunctionAndContinuationHasItsOwnContextAndASharedRequestHasTheFirst() {
    reopen(builder -> builder.context(CallContextTest::capture));
    before(HeadsCall.class, () -> note("read"));
    before(MarkersCall.class, () -> note("markers"));
    before(CommitCall.class, () -> note("commit"));

    burst(
        2,
        i -> {
          TRACE.set("t" + i);
          return wallets
              .async()
              .update(
                  "w1",
                  wallet -> {
                    note("function");
                    return deposit(1).apply(wallet);
                  },
                  WriteOptions.requestId("r" + i))
              .thenRun(() -> note("then"));
        });

    assertThat(seen)
        .containsExactly(
            "read t0",
            "markers t0",
            "function t0",
            "function t1",
            "commit t0",
            "then t0",
            "then t1");
  }

  @Test
  void everyRequestOfABatchReadHasTheCallersContext() {
    reopen(builder -> builder.context(CallContextTest::capture));
    always(
        HeadsCall.class,
        call -> {
          note("read");
          return call.proceed();
        });
    TRACE.set("t");

    wallets.getAll(IntStream.range(0, 300).mapToObj(i -> "w" + i).toList());

    assertThat(seen).containsExactly("read t", "read t", "read t");
  }

  @Test
  void aWrapperThatThrowsSkipsOrRepeatsItsTaskChangesNoResult() {
    Stream.<UnaryOperator<Runnable>>of(
            task -> () -> {},
            task -> {
              throw new IllegalStateException("before");
            },
            task ->
                () -> {
                  task.run();
                  task.run();
                  throw new IllegalStateException("after");
                })
        .forEach(
            wrapper -> {
              reopen(builder -> builder.context(() -> wrapper));
              join(wallets.async().update("w1", deposit(1)));
              assertThatThrownBy(() -> wallets.update("absent", deposit(1)))
                  .isInstanceOf(NotFoundException.class);
            });

    assertThat(head().latest()).isEqualTo(4);
  }

  @Test
  void aCaptureThatFailsEndsTheCallBeforeAnyRequest() {
    reopen(builder -> builder.context(() -> null));

    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(FunctionFailedException.class)
        .hasMessageContaining("context");
    assertThat(requests()).isEmpty();
  }

  @Test
  void whatATaskThrowsPassesThroughTheWrapper() {
    CallContext context = new CallContext(task -> task);
    LinkageError error = new LinkageError();

    assertThatThrownBy(
            () ->
                context.run(
                    () -> {
                      throw error;
                    }))
        .isSameAs(error);
    assertThatThrownBy(
            () ->
                context.run(
                    () -> {
                      throw down;
                    }))
        .isSameAs(down);
  }

  private void note(String where) {
    seen.add(where + " " + TRACE.get());
  }

  private static UnaryOperator<Runnable> capture() {
    String trace = TRACE.get();
    return task ->
        () -> {
          String outer = TRACE.get();
          TRACE.set(trace);
          try {
            task.run();
          } finally {
            TRACE.set(outer);
          }
        };
  }
}
