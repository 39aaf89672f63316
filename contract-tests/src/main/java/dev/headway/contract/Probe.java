package dev.headway.contract;

import static java.util.Objects.requireNonNull;

import dev.headway.port.CommitResult;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.VersionStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Storage whose port calls a test can count, hold up or fail, by method name. */
public final class Probe {
  /** Stands between the library and one port method. */
  @FunctionalInterface
  public interface Interceptor {
    /** Returns what the library is to see; {@code real} makes the call. */
    @Nullable Object intercept(Call real);
  }

  /** A port call that has not reached the store. It can be made late, twice or never. */
  @FunctionalInterface
  public interface Call {
    /** Makes the call. */
    @Nullable Object proceed();
  }

  private final Storage storage;
  private final Map<String, Interceptor> always = new ConcurrentHashMap<>();
  private final Map<String, Queue<Interceptor>> once = new ConcurrentHashMap<>();
  private final Queue<String> calls = new ConcurrentLinkedQueue<>();

  /** Wraps {@code real}. */
  public Probe(Storage real) {
    this.storage = Storage.class.cast(wrap(Storage.class, real));
  }

  /** Returns the storage to hand to the library. */
  public Storage storage() {
    return storage;
  }

  /** Intercepts the next call of that method that no earlier {@code once} is waiting for. */
  public void once(String method, Interceptor interceptor) {
    once.computeIfAbsent(method, name -> new ConcurrentLinkedQueue<>()).add(interceptor);
  }

  /** Intercepts every call of that method until {@link #heal()}. */
  public void always(String method, Interceptor interceptor) {
    always.put(method, interceptor);
  }

  /** Makes those methods fail, without reaching the store, until {@link #heal()}. */
  public void cut(String... methods) {
    StoreUnavailableException down = new StoreUnavailableException("injected: no network", null);
    for (String method : methods) {
      always(
          method,
          real -> {
            if (method.equals("commit")) {
              return new CommitResult.Unknown(down);
            }
            throw down;
          });
    }
  }

  /** Ends all interception. */
  public void heal() {
    always.clear();
    once.clear();
  }

  /** Returns the methods called since the last time that this was asked. */
  public List<String> takeCalls() {
    return Stream.generate(calls::poll).takeWhile(Objects::nonNull).toList();
  }

  private Object wrap(Class<?> type, Object real) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, args) -> {
          if (Set.of(Storage.class, VersionStore.class, ConversationIndex.class)
              .contains(method.getReturnType())) {
            return wrap(method.getReturnType(), requireNonNull(invoke(real, method, args)));
          }
          // A test may hold any call up.
          if (method.getName().equals("isLocal")) {
            return false;
          }
          // Only the ports' requests have a timeout.
          if (type == Storage.class
              || !List.of(method.getParameterTypes()).contains(Duration.class)) {
            return invoke(real, method, args);
          }
          String name = method.getName().equals("head") ? "heads" : method.getName();
          calls.add(name);
          Interceptor next = once.getOrDefault(name, new ArrayDeque<>()).poll();
          return (next != null ? next : always.getOrDefault(name, Call::proceed))
              .intercept(() -> invoke(real, method, args));
        });
  }

  private static @Nullable Object invoke(Object target, Method method, Object @Nullable [] args) {
    try {
      return method.invoke(target, args);
    } catch (ReflectiveOperationException e) {
      if (e instanceof InvocationTargetException
          && e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new IllegalStateException(e);
    }
  }
}
