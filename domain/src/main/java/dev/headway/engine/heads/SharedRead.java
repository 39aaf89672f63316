package dev.headway.engine.heads;

import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A head that many writes need, and that an instance reads once: one of them reads it while the
 * others wait.
 */
public final class SharedRead {
  private final RecordKey key;
  private volatile @Nullable StoredVersion newest;
  private volatile boolean due = true;
  private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);

  public SharedRead(RecordKey key) {
    this.key = key;
  }

  public RecordKey key() {
    return key;
  }

  /** Returns the head's version as it was last read; null if it has none. */
  public @Nullable StoredVersion newest() {
    return newest;
  }

  /** Returns whether it is still to be read. */
  public boolean isDue() {
    return due;
  }

  /** Makes it due again. */
  public void expire() {
    due = true;
  }

  /** Returns whether the caller is to read it, and then to call {@link #endReading}. */
  public synchronized boolean startReading() {
    boolean start = due && reading.isDone();
    if (start) {
      reading = new CompletableFuture<>();
    }
    return start;
  }

  /** Takes the head that was read, unless a write has given a newer one meanwhile. */
  public synchronized void found(Head found) {
    if (due) {
      written(found.newest());
    }
  }

  /** Takes the version that this instance has written. */
  public synchronized void written(@Nullable StoredVersion next) {
    newest = next;
    due = false;
  }

  /** Lets those who wait go on, whether or not the read has succeeded. */
  public void endReading() {
    reading().complete(null);
  }

  /** Returns what completes when the read that is under way ends. */
  public synchronized CompletableFuture<Void> reading() {
    return reading;
  }
}
