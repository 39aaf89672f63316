package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.errors.StoreRejectedException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** On a storage without transactions, the test is not skipped: it must end in a clear refusal. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(NeedsTransactions.Check.class)
@interface NeedsTransactions {
  /** Turns the test round. */
  final class Check implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
        Invocation<@Nullable Void> test,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      // The tests of a feed that the storage lacks end in that refusal first.
      Fixture fixture = (Fixture) context.getRequiredTestInstance();
      if (fixture.suite.hasTransactions()
          || (fixture instanceof FeedFixture && fixture.storage.changes().isEmpty())) {
        test.proceed();
        return;
      }
      Throwable thrown = catchThrowable(test::proceed);
      assertThat(thrown instanceof CompletionException ? thrown.getCause() : thrown)
          .as("a storage that declares no transactions refuses what needs one")
          .isInstanceOf(StoreRejectedException.class)
          .hasMessageContaining("transactions");
    }
  }
}
