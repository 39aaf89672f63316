package dev.headway.engine.commit;

import dev.headway.errors.DamagedDataException;
import dev.headway.errors.HeadwayException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A sealed batch from its first send until it is known to have landed or to be lost for good. Until
 * then only this same commit is sent, and none of its functions runs again.
 */
final class Flight {
  /** How often a version that must exist is looked for; a transaction's items appear one by one. */
  private static final int MAX_SEARCHES = 8;

  enum Status {
    LANDED,
    /** It did not land and cannot. */
    LOST,
    /** It has not landed so far, and may be sent again. */
    BOUNCED,
    /** It may have landed. */
    IN_DOUBT,
    /** The version that would tell is gone. */
    UNKNOWABLE
  }

  final Batch batch;
  final List<Commit> commits;
  private final Ports ports;
  private final VersionStore store;

  /** When it was first sent. Until then, at least, none of its versions had been erased. */
  final long departedAt;

  /** Heads seen since the condition failed; null until it has. */
  private @Nullable Map<RecordKey, Head> heads;

  private boolean doubted;
  private int searches;
  private @Nullable Throwable trouble;

  Flight(Batch batch, Ports ports, long now) {
    this.batch = batch;
    this.commits = batch.seal();
    this.ports = ports;
    this.store = ports.versions();
    this.departedAt = now;
  }

  /** Returns whether the calls may have been applied, so that they cannot be told otherwise. */
  boolean inDoubt() {
    return doubted || heads != null;
  }

  /** Returns whether the store has ever left it open whether an attempt landed. */
  boolean doubted() {
    return doubted;
  }

  /** Returns whether the condition has failed, after which nothing more is sent. */
  boolean conflicted() {
    return heads != null;
  }

  /** Returns the heads that were seen after the condition failed. */
  Map<RecordKey, Head> heads() {
    return heads == null ? Map.of() : heads;
  }

  @Nullable Throwable trouble() {
    return trouble;
  }

  /** Sends the commit, or goes on finding out what became of it. */
  Status advance(Duration timeout) {
    if (heads != null) {
      return resolve(heads, timeout);
    }
    CommitResult result;
    try {
      result = store.commit(commits, timeout);
    } catch (HeadwayException definite) {
      throw definite;
    } catch (RuntimeException | Error e) {
      doubted = true;
      throw e;
    }
    if (result instanceof CommitResult.Conflict conflict) {
      doubted |= conflict.resent();
      heads = new HashMap<>(conflict.current());
      return Status.IN_DOUBT;
    }
    if (result instanceof CommitResult.TryAgain again) {
      trouble = again.cause();
      return doubted ? Status.IN_DOUBT : Status.BOUNCED;
    }
    if (result instanceof CommitResult.Unknown unknown) {
      trouble = unknown.cause();
      doubted = true;
      return Status.IN_DOUBT;
    }
    return Status.LANDED;
  }

  /**
   * Asks who owns the next version. This is done even when the client reports one attempt, since a
   * proxy or an HTTP stack can deliver a request twice without telling it.
   */
  private Status resolve(Map<RecordKey, Head> seen, Duration timeout) {
    if (seen.isEmpty()) {
      List<RecordKey> keys = commits.stream().map(Commit::key).toList();
      List<Head> read = store.heads(keys, timeout);
      IntStream.range(0, read.size()).forEach(i -> seen.put(keys.get(i), read.get(i)));
    }
    Witness unmoved = null;
    for (Draft draft : batch.drafts()) {
      Witness witness = draft.witness().orElse(null);
      Head head = seen.getOrDefault(draft.key(), draft.base());
      if (witness != null && !head.token().equals(draft.base().token())) {
        return hear(witness, head, timeout);
      }
      unmoved = witness == null ? unmoved : witness;
    }
    if (unmoved == null || !doubted) {
      // With no version at stake, deciding again is harmless: a request id would be found answered.
      return Status.LOST;
    }
    // Only a record that was merely checked has moved, so an earlier attempt may be half visible.
    // A claim waits for that transaction to end.
    Head head = store.claim(unmoved.key(), timeout);
    seen.put(unmoved.key(), head);
    return hear(unmoved, head, timeout);
  }

  private Status hear(Witness witness, Head head, Duration timeout) {
    return switch (witness.ask(head, ports, timeout)) {
      case LANDED -> Status.LANDED;
      case LOST -> Status.LOST;
      case NOT_FOUND -> {
        if (!doubted) {
          yield Status.LOST;
        }
        trouble =
            new DamagedDataException(
                witness.key()
                    + ": version "
                    + witness.number()
                    + ", whose owner would tell, is gone",
                null);
        yield head.hides(witness.number()) || ++searches > MAX_SEARCHES
            ? Status.UNKNOWABLE
            : Status.IN_DOUBT;
      }
    };
  }
}
