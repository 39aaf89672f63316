package dev.headway.engine.listing;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.port.ScanRange;
import dev.headway.port.ScannedItem;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One part of a scan: the items of its last request, and its next request. It is for one thread.
 */
final class Segment<E> {
  private static final String AFTER = "after";
  private static final String ENDED = "ended";
  private static final String WITHIN = "within";

  private static final long CHECK_NANOS = Duration.ofSeconds(1).toNanos();

  private final Engine engine;
  private final String scope;
  private final ScanRange range;
  private final Assembler<E> assembler;

  /** Where the next request begins; null at the start, and once there is none. */
  private @Nullable Attributes next;

  private boolean ended;
  private boolean done;
  private List<ScannedItem.Row> rows = List.of();

  /** The item of the row at the index, once that has been read. */
  private @Nullable ScannedItem item;

  private @Nullable Attributes batchStart;
  private int index;
  private int limit;
  private @Nullable CompletableFuture<ScannedItem.Batch> pending;

  Segment(
      Engine engine, String scope, ScanRange range, Assembler<E> assembler, Attributes position) {
    this.engine = engine;
    this.scope = scope;
    this.range = range;
    this.assembler = assembler;
    this.next = position.get(AFTER) == null ? null : position.get(AFTER, Attributes.class);
    this.ended = position.get(ENDED) != null;
    if (position.get(WITHIN) != null) {
      assembler.resume(position.get(WITHIN, Attributes.class));
    }
  }

  boolean isDone() {
    return done;
  }

  /** Returns whether it needs another request before its next step. */
  boolean isEmpty() {
    return !hasRow() && !ended;
  }

  boolean mayRequest() {
    return pending == null && !ended;
  }

  boolean hasRequested() {
    return pending != null;
  }

  /** Returns how many items its last request may look at. */
  int limit() {
    return limit;
  }

  /** Starts the next request on another thread. */
  void request(int items) {
    Attributes after = next;
    limit = items;
    pending =
        engine
            .timing()
            .start(
                () ->
                    Pager.resuming(
                        scope,
                        after,
                        () ->
                            engine.request(
                                scope,
                                engine.timing().deadline(),
                                timeout -> engine.store().items(range, after, items, timeout))));
  }

  /** Waits for that request, and returns what it gave. */
  ScannedItem.Batch receive() {
    CompletableFuture<ScannedItem.Batch> reply = requireNonNull(pending);
    // An instance that is closed drops the requests that have not begun.
    while (!engine.timing().await(scope, reply, CHECK_NANOS)) {
      engine.writes().checkOpen(scope);
    }
    pending = null;
    ScannedItem.Batch received = engine.timing().join(scope, reply);
    rows = received.slice().items();
    batchStart = next;
    index = 0;
    next = received.slice().resume();
    ended = next == null;
    return received;
  }

  void step(Consumer<E> out) {
    if (item == null && hasRow()) {
      item = rows.get(index).read().orElse(null);
    }
    passIf((item == null && hasRow()) || assembler.step(item, out));
  }

  void skip() {
    passIf((item == null && hasRow()) || assembler.skip(item));
  }

  Attributes position() {
    Attributes after = !hasRow() ? next : index == 0 ? batchStart : rows.get(index - 1).position();
    return Attributes.EMPTY
        .with(AFTER, after)
        .with(ENDED, !hasRow() && ended ? new Value.Bool(true) : null)
        .with(WITHIN, assembler.position());
  }

  private void passIf(boolean passed) {
    if (passed) {
      done = !hasRow();
      index++;
      item = null;
    }
  }

  private boolean hasRow() {
    return index < rows.size();
  }
}
