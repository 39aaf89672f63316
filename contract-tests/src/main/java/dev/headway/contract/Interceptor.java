package dev.headway.contract;

/**
 * Answers requests of one port method.
 *
 * @param <C> the method's record
 * @param <R> what the method returns
 */
@FunctionalInterface
public interface Interceptor<C extends PortCall<R>, R> {
  /** Returns what the library is to see. */
  R intercept(PortRequest<C, R> call);
}
