package dev.headway.proof;

import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Storage whose every port call, with its arguments, passes through one handler. */
public final class Intercepted {
  /** A port call that has not been made yet. */
  public static final class Call {
    public final String method;
    private final Object[] args;
    private final Method called;
    private final Object port;

    private Call(Method called, Object[] args, Object port) {
      this.method = called.getName();
      this.called = called;
      this.args = args == null ? new Object[0] : args;
      this.port = port;
    }

    /** Returns whether it goes to the store, as only calls with a timeout do. */
    public boolean isRequest() {
      return args.length > 0 && args[args.length - 1] instanceof Duration;
    }

    public <T> T arg(int index, Class<T> type) {
      return type.cast(args[index]);
    }

    public <T> List<T> list(int index, Class<T> type) {
      return ((List<?>) args[index]).stream().map(type::cast).toList();
    }

    /** Returns the same call with one other argument. */
    public Call with(int index, Object value) {
      Object[] changed = args.clone();
      changed[index] = value;
      return new Call(called, changed, port);
    }

    public Object proceed() {
      return makeOn(port);
    }

    /** Makes the call on another port of the same kind. */
    public Object makeOn(Object other) {
      try {
        return called.invoke(other, args);
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public String toString() {
      return method + Arrays.toString(Arrays.copyOf(args, Math.max(0, args.length - 1)));
    }
  }

  private Intercepted() {}

  public static Storage storage(Storage real, Function<Call, Object> handler) {
    VersionStore versions = port(VersionStore.class, real.versions(), handler);
    ConversationIndex conversations = port(ConversationIndex.class, real.conversations(), handler);
    return new Storage() {
      @Override
      public VersionStore versions() {
        return versions;
      }

      @Override
      public ConversationIndex conversations() {
        return conversations;
      }

      @Override
      public InstantSource clock() {
        return real.clock();
      }
    };
  }

  private static <P> P port(Class<P> type, P real, Function<Call, Object> handler) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> handler.apply(new Call(method, args, real))));
  }
}
