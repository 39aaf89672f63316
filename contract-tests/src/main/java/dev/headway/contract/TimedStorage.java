package dev.headway.contract;

import dev.headway.port.ChangeStream;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Needs;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Storage whose time a test sets.
 *
 * @param real where the data is
 * @param clock the store's time
 */
public record TimedStorage(Storage real, InstantSource clock) implements Storage {
  @Override
  public VersionStore versions() {
    return real.versions();
  }

  @Override
  public ConversationIndex conversations() {
    return real.conversations();
  }

  @Override
  public Optional<ChangeStream> changes() {
    return real.changes();
  }

  @Override
  public void prepare(Needs needs) {
    real.prepare(needs);
  }
}
