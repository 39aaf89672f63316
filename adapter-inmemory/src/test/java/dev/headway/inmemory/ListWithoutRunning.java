package dev.headway.inmemory;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Shortens mutation testing. PIT starts a JVM for each mutated class and after each test that
 * hangs, and that JVM finds its tests by running them all before it has made any mutant. This skips
 * their bodies in that step alone. The runs that measure coverage and that test mutants are
 * unchanged.
 */
public final class ListWithoutRunning implements InvocationInterceptor {
  private static final String MUTATING_JVM = "org.pitest.mutationtest.execute.MutationTestMinion";
  private static final String LISTING_METHOD = "findTestsForTestClasses";

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    skipIfListing(invocation);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    skipIfListing(invocation);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    skipIfListing(invocation);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    skipIfListing(invocation);
  }

  private static void skipIfListing(Invocation<Void> invocation) throws Throwable {
    if (StackWalker.getInstance().walk(frames -> frames.anyMatch(ListWithoutRunning::lists))) {
      invocation.skip();
    } else {
      invocation.proceed();
    }
  }

  private static boolean lists(StackWalker.StackFrame frame) {
    return frame.getClassName().equals(MUTATING_JVM)
        && frame.getMethodName().equals(LISTING_METHOD);
  }
}
