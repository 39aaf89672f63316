package dev.headway.inmemory;

import static java.util.Objects.requireNonNull;

import dev.headway.port.ChangeStream;
import dev.headway.port.ConversationIndex;
import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Storage that lives and ends with this object. Several {@code Headway} instances can share one, as
 * processes share a table.
 */
public final class InMemoryStorage implements Storage {
  private final MemoryTable table;
  private final Mishaps mishaps = new Mishaps();
  private final VersionStore versions;
  private final InstantSource clock;

  private InMemoryStorage(HistoryMode mode, InstantSource clock) {
    this.table = new MemoryTable(new MemoryStream(clock, mishaps));
    this.versions = new MemoryVersionStore(table, mishaps, requireNonNull(mode, "mode"));
    this.clock = requireNonNull(clock, "clock");
  }

  /** Returns empty storage that stores history as a table does by default: in the background. */
  public static InMemoryStorage create() {
    return create(HistoryMode.AFTER_UPDATE);
  }

  /** Returns empty storage that stores history as a table in that mode does. */
  public static InMemoryStorage create(HistoryMode mode) {
    return new InMemoryStorage(mode, InstantSource.system());
  }

  /** Returns empty storage whose instances take their times, and so expiry, from {@code clock}. */
  public static InMemoryStorage create(InstantSource clock) {
    return new InMemoryStorage(HistoryMode.AFTER_UPDATE, clock);
  }

  /**
   * Turns the change stream on, and returns this storage. The stream keeps every change from then
   * on.
   */
  public InMemoryStorage withStream() {
    table.stream.turnOn();
    return this;
  }

  /** Closes the stream's shards and gives each two children, as DynamoDB does under load. */
  public void splitShards() {
    table.stream.split();
  }

  /**
   * Empties the stream, as 24 hours do. A follower that is behind then finds that its place has
   * expired.
   */
  public void expireStream() {
    table.stream.expire();
  }

  /** Returns the way to make it fail, conflict or lose a reply. */
  public Mishaps mishaps() {
    return mishaps;
  }

  /** Returns how many commits have failed their condition, each of which DynamoDB would bill. */
  public long failedConditions() {
    return mishaps.conflicts.sum();
  }

  @Override
  public VersionStore versions() {
    return versions;
  }

  @Override
  public ConversationIndex conversations() {
    return new MemoryConversations(table);
  }

  @Override
  public Optional<ChangeStream> changes() {
    return table.stream.isOn() ? Optional.of(table.stream) : Optional.empty();
  }

  @Override
  public InstantSource clock() {
    return clock;
  }
}
