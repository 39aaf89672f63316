package dev.headway.contract;

import dev.headway.port.Storage;
import java.time.Duration;

/**
 * A port call that has not reached the store. It can be made late, twice or never.
 *
 * @param args the method and its arguments
 * @param timeout the timeout that the caller gave
 * @param real the storage that it is meant for
 * @param <C> the method's record
 * @param <R> what the method returns
 */
public record PortRequest<C extends PortCall<R>, R>(C args, Duration timeout, Storage real) {
  /** Makes the call. */
  public R proceed() {
    return proceedWith(args);
  }

  /** Makes another call in its place. */
  public R proceedWith(PortCall<R> other) {
    return other.makeOn(real, timeout);
  }
}
