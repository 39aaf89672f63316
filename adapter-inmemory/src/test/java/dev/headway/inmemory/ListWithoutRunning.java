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
  /** Such a JVM lists on its main thread, and tests mutants on others. */
  private static final boolean IN_MUTATING_JVM =
      System.getProperty("sun.java.command", "")
          .startsWith("org.pitest.mutationtest.execute.MutationTestMinion");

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
    if (IN_MUTATING_JVM && Thread.currentThread().getName().equals("main")) {
      invocation.skip();
    } else {
      invocation.proceed();
    }
  }
}
