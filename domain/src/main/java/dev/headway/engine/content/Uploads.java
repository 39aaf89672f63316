package dev.headway.engine.content;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Write;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The large content that one call reads and uploads. Its change asks for that while it decides, and
 * is {@link Unprepared} until the caller has done the work. No lock is held during a request.
 */
public final class Uploads {
  /**
   * Parts outlive their item by this much, so that an upload still fits when its write is decided
   * again.
   */
  private static final long EXPIRY_MARGIN_SECONDS = Duration.ofHours(1).toSeconds();

  /**
   * Content with its place.
   *
   * @param stored what its item is to hold: the content, or its manifest
   * @param content what that stands for. It is an earlier result of the same function, if that was
   *     uploaded already
   */
  public record Placed(Attributes stored, Attributes content) {}

  /**
   * Which content an upload can stand for.
   *
   * @param key the conversation or the artifact
   * @param index tells the messages of one post apart
   * @param basis what the caller's function was given. On the same basis, an earlier result is as
   *     good as a new one
   */
  public record Slot(RecordKey key, int index, Object basis) {}

  private record Made(
      Slot slot, Attributes content, Manifest manifest, long fences, long expiresAt) {}

  private final Engine engine;
  private final Parts parts;
  private final List<Upload> begun = new ArrayList<>(0);
  private final Map<Integer, Made> made = new HashMap<>();
  private final Map<Manifest, Optional<Attributes>> loaded = new HashMap<>();
  private final Map<String, Set<Upload>> byCommit = new HashMap<>();

  /** The commit that the call was last decided for, or that had answered its request id. */
  private String commitId = "";

  private boolean replayed;
  private boolean callerHasLeft;

  public Uploads(Engine engine) {
    this.engine = engine;
    this.parts = new Parts(engine);
  }

  /** Returns whether no item can hold the content. */
  public static boolean isLarge(Attributes content) {
    return content.bytes() > Sizes.MAX_STATE_BYTES;
  }

  /** Notes that the call is being decided for that commit. */
  public synchronized void deciding(String id) {
    commitId = id;
  }

  /** Notes that this commit has answered the call's request id. */
  public synchronized void replayed(String id) {
    commitId = id;
    replayed = true;
  }

  /** Returns the content that an item's stands for. */
  public synchronized Attributes open(RecordKey key, Attributes stored) {
    Manifest manifest = Manifest.in(key, stored).orElse(null);
    if (manifest == null) {
      return stored;
    }
    if (!loaded.containsKey(manifest)) {
      throw new Unprepared(deadline -> keep(manifest, parts.read(manifest, deadline)));
    }
    // Parts go only after their item has changed, and then the call is decided again.
    return requireNonNull(loaded.get(manifest)).orElseThrow(() -> Parts.missing(manifest));
  }

  /**
   * Returns what to store for the content.
   *
   * @param summary its conversation's. An upload that began before its last fence is not used (rule
   *     16)
   */
  public synchronized Placed place(Slot slot, Attributes content, long expiresAt, Summary summary) {
    if (!isLarge(content)) {
      return new Placed(content, content);
    }
    long fences = summary.number(Summary.UPLOAD_FENCES);
    Made earlier = made.get(slot.index);
    if (earlier != null
        && earlier.fences == fences
        && earlier.expiresAt >= expiresAt
        && (earlier.expiresAt == 0) == (expiresAt == 0)
        && (earlier.slot.equals(slot) || earlier.content.equals(content))) {
      byCommit.computeIfAbsent(commitId, id -> new HashSet<>()).add(earlier.manifest.upload());
      return new Placed(earlier.manifest.toAttributes(), earlier.content);
    }
    if (callerHasLeft) {
      throw new CallAbortedException(
          slot.key + ": a mend has stopped the upload; nothing was written, so post it again",
          null);
    }
    long kept = expiresAt == 0 ? 0 : expiresAt + EXPIRY_MARGIN_SECONDS;
    throw new Unprepared(
        deadline ->
            keep(
                new Made(
                    slot,
                    content,
                    parts.write(slot.key, content, kept, this::begin, deadline),
                    fences,
                    kept)));
  }

  /** Returns the summary, which notes it if the call has large content. */
  public synchronized Summary notedIn(Summary summary) {
    return made.isEmpty()
        ? summary
        : summary.with(Summary.UPLOAD_FENCES, Value.Num.of(summary.number(Summary.UPLOAD_FENCES)));
  }

  /** Makes the write, and deletes the uploads that it has not used. */
  public <R> R run(Write<R> write) {
    R result;
    try {
      result = Unprepared.untilPrepared(write.deadline(), () -> engine.writes().run(write));
    } catch (HeadwayException e) {
      List<Upload> unused = unused(e);
      if (write.deadline().remaining() > 0) {
        parts.discard(unused);
      } else if (!unused.isEmpty()) {
        engine.lateDeletions().later(() -> parts.delete(unused));
      }
      throw e;
    }
    parts.discard(unused(null));
    return result;
  }

  /**
   * Like {@link #run}, for a future.
   *
   * @param source makes the write, and does all its slow work
   */
  public <R> CompletableFuture<R> start(Supplier<Write<R>> source) {
    CompletableFuture<R> future =
        engine
            .writes()
            .start(
                () -> {
                  Write<R> write = source.get();
                  leave();
                  return write;
                });
    if (hasBegun()) {
      // Its holder can end the future too, as by a timeout, while the write goes on.
      var ignored =
          future.whenComplete(
              (result, error) ->
                  parts.discard(
                      error instanceof HeadwayException || future.isCancelled() || isReplayed()
                          ? unused(error)
                          : List.of()));
    }
    return future;
  }

  private synchronized List<Upload> unused(@Nullable Throwable error) {
    boolean mayHaveLanded = error == null || replayed || error instanceof OutcomeUnknownException;
    Set<Upload> used = mayHaveLanded ? byCommit.getOrDefault(commitId, Set.of()) : Set.of();
    return begun.isEmpty()
        ? List.of()
        : begun.stream().filter(upload -> !used.contains(upload)).toList();
  }

  private synchronized void begin(Upload upload) {
    begun.add(upload);
  }

  private synchronized boolean isReplayed() {
    return replayed;
  }

  private synchronized boolean hasBegun() {
    return !begun.isEmpty();
  }

  private synchronized void leave() {
    callerHasLeft = true;
  }

  private synchronized void keep(Made upload) {
    made.put(upload.slot.index, upload);
  }

  private synchronized void keep(Manifest manifest, Optional<Attributes> content) {
    loaded.clear();
    loaded.put(manifest, content);
  }
}
