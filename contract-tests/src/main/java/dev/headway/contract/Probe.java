package dev.headway.contract;

import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.port.CommitResult;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Storage whose requests a test can count, hold up or fail, by their {@link PortCall} class. */
public final class Probe {
  private final Storage storage;
  private final Map<Class<?>, PortHandler> always = new ConcurrentHashMap<>();
  private final Map<Class<?>, Queue<PortHandler>> once = new ConcurrentHashMap<>();
  private final Queue<Class<?>> calls = new ConcurrentLinkedQueue<>();

  /** Wraps {@code real}. */
  public Probe(Storage real) {
    this.storage = new InterceptedStorage(real, this::handle);
  }

  /** Returns the storage to hand to the library. */
  public Storage storage() {
    return storage;
  }

  /** Intercepts the next call of that method that no earlier {@code once} is waiting for. */
  public <C extends PortCall<R>, R> void once(Class<C> method, Interceptor<C, R> interceptor) {
    once.computeIfAbsent(method, unused -> new ConcurrentLinkedQueue<>())
        .add(PortHandler.PROCEED.with(method, interceptor));
  }

  /** Intercepts every call of that method until {@link #heal()}. */
  public <C extends PortCall<R>, R> void always(Class<C> method, Interceptor<C, R> interceptor) {
    always.put(method, PortHandler.PROCEED.with(method, interceptor));
  }

  /** Makes those methods fail, without reaching the store, until {@link #heal()}. */
  @SafeVarargs
  public final void cut(Class<? extends PortCall<?>>... methods) {
    StoreUnavailableException down = new StoreUnavailableException("injected: no network", null);
    PortHandler failing =
        new PortHandler() {
          @Override
          public <R> R handle(PortRequest<?, R> call) {
            throw down;
          }
        };
    for (Class<?> method : methods) {
      always.put(
          method,
          failing
              .with(CommitCall.class, call -> new CommitResult.Unknown(down))
              .with(AddCall.class, call -> new CommitResult.Unknown(down)));
    }
  }

  /** Ends all interception. */
  public void heal() {
    always.clear();
    once.clear();
  }

  /** Returns the classes of the calls made since the last time that this was asked. */
  public List<Class<?>> takeCalls() {
    return Stream.<Class<?>>generate(calls::poll).takeWhile(Objects::nonNull).toList();
  }

  private <R> R handle(PortRequest<?, R> call) {
    Class<?> method = call.args().getClass();
    calls.add(method);
    PortHandler next = once.getOrDefault(method, new ArrayDeque<>()).poll();
    return (next != null ? next : always.getOrDefault(method, PortHandler.PROCEED)).handle(call);
  }
}
