package dev.headway.port;

import org.jspecify.annotations.Nullable;

/**
 * A message that a commit stores.
 *
 * @param message what to store
 * @param replaces the revision that its item must have until then, unless it has none; 0 if it must
 *     have none
 */
public record MessageWrite(StoredMessage message, long replaces) {
  /** Returns whether the condition holds on what is stored. */
  public boolean holdsOn(@Nullable StoredMessage stored) {
    return stored == null || stored.revision() == replaces;
  }
}
