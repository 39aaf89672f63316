package dev.headway.port;

import dev.headway.events.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A place to keep data: what an adapter hands to {@code Headway.on}. The library never closes it.
 */
public interface Storage {
  /** Returns the port for versioned records. */
  VersionStore versions();

  /** Returns the port for conversations. */
  ConversationIndex conversations();

  /** Returns the port for the change feed, if the store has one and it was asked for. */
  default Optional<ChangeStream> changes() {
    return Optional.empty();
  }

  /** Creates or checks whatever the store needs before it can serve those needs. */
  default void prepare(Needs needs) {}

  /**
   * Returns the store's time, as far as it is known without a request. An instance whose own clock
   * is far from this one uses this one.
   */
  default InstantSource clock() {
    return InstantSource.system();
  }

  /**
   * Makes sure that {@link #clock} is near the store's time. It is called before every write, so it
   * makes a request only if it has to, and then throws as a port does.
   */
  default void syncClock(Duration timeout) {}

  /**
   * Returns the same storage, telling {@code meter} what each request is billed, if it is billed.
   */
  default Storage metered(Consumer<Event.CapacityConsumed> meter) {
    return this;
  }
}
