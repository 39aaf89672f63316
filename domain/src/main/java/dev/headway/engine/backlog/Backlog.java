package dev.headway.engine.backlog;

import dev.headway.engine.backlog.Conveyor.Parcel;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Entry;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The entries that heads carry and whose items are still to be written, and the items that
 * retention has still to delete. Losing it loses nothing: the next writer of each record finds its
 * entries on the head, and an audit finds the items.
 *
 * <p>Failures that pass are retried until the instance closes. After one that does not, the
 * shipment rests until a flush or a blocked writer asks for it again.
 */
public final class Backlog {
  /**
   * A background write can land after its version was erased. Whoever raises a floor deletes below
   * it this much later, and a writer that took longer than this looks at the floor itself.
   */
  public static final Duration GRACE = Duration.ofMillis(500);

  private static final long MAX_FOOTPRINT = 32L << 20;

  /**
   * Beyond this many at once, as when retention is first turned on, the rest is left to an audit.
   */
  private static final int MAX_PRUNED_AT_ONCE = 2000;

  private final Timing timing;
  private final Conveyor checks;
  private final Conveyor writes;

  private final Conveyor removals;
  private final List<Conveyor> conveyors;
  private final Set<Shipment> open = new LinkedHashSet<>();
  private final AtomicLong footprint = new AtomicLong();

  /** Creates an empty backlog. */
  public Backlog(VersionStore store, Timing timing) {

    this.timing = timing;
    Consumer<List<Parcel>> done = parcels -> end(parcels, null);
    ItemRequests requests = new ItemRequests(store, timing.scheduler());
    removals =
        new Conveyor(timing, VersionStore.WRITE_BATCH, requests::remove, done, null, this::end);

    writes =
        new Conveyor(
            timing, VersionStore.WRITE_BATCH, requests::write, this::written, null, this::end);
    checks =
        new Conveyor(timing, VersionStore.READ_BATCH, requests::missing, done, writes, this::end);
    conveyors = List.of(checks, writes, removals);
  }

  /**
   * Starts on the items of these entries.
   *
   * @param inherited whether another writer made them and has probably written them, so that
   *     looking first is cheaper
   * @param keptAt a time at which no erase had removed them yet
   * @param yieldNanos how long they may let a commit go first, unless someone waits for them
   */
  public Shipment ship(List<Entry> entries, boolean inherited, long keptAt, long yieldNanos) {
    if (entries.isEmpty()) {
      return Shipment.STORED;
    }
    Conveyor first = inherited ? checks : writes;
    Shipment shipment = register(new Shipment(entries, first, keptAt));
    var unused = start(shipment);
    first.dispatchAfter(yieldNanos);
    return shipment;
  }

  /**
   * Deletes the items of the versions from {@code from} to under {@code floor}, after the grace.
   */
  public void prune(RecordKey key, long from, long floor) {
    if (from < floor) {
      List<Entry> versions =
          LongStream.range(Math.max(from, floor - MAX_PRUNED_AT_ONCE), floor)
              .<Entry>mapToObj(
                  number -> new StoredVersion(key, number, Instant.EPOCH, "", Attributes.EMPTY))
              .toList();
      // It counts as late from the start, so that the floor is always read first.
      Shipment shipment =
          register(
              new Shipment(
                  versions, removals, timing.scheduler().nanoTime() - GRACE.toNanos() - 1));
      timing
          .scheduler()
          .schedule(
              () -> {
                var unused = start(shipment);
                removals.dispatch(false);
              },
              GRACE.toNanos());
    }
  }

  /**
   * Runs a deletion now and again after the grace. Writers that are not held up have landed by
   * then; those that are remove their own items.
   */
  public static void twice(Timing timing, Object subject, Runnable deletion) {
    long start = timing.scheduler().nanoTime();
    deletion.run();
    timing.sleep(subject, GRACE.toNanos() - (timing.scheduler().nanoTime() - start));
    deletion.run();
  }

  /** Hurries these shipments. The future fails if the store refuses one for good. */
  public CompletableFuture<Void> await(Collection<Shipment> shipments) {
    CompletableFuture<?>[] attempts =
        shipments.stream().map(this::start).toArray(CompletableFuture<?>[]::new);
    conveyors.forEach(conveyor -> conveyor.dispatch(true));
    return CompletableFuture.allOf(attempts);
  }

  /**
   * Returns what a writer must wait for before it adds more: nothing, unless the backlog is full.
   */
  public List<Shipment> inTheWay() {
    if (footprint.get() < MAX_FOOTPRINT) {
      return List.of();
    }
    synchronized (this) {
      return open.stream()
          .filter(shipment -> shipment.outstanding > 0)
          .findFirst()
          .or(() -> open.stream().findFirst())
          .stream()
          .toList();
    }
  }

  /** Waits for everything that was shipped or pruned before this call. */
  public void flush(Deadline deadline) {
    List<Shipment> shipments;
    synchronized (this) {
      shipments = List.copyOf(open);
    }
    // Writes first, so that none lands after its own deletion.
    flush(shipments.stream().filter(shipment -> shipment.first != removals).toList(), deadline);
    flush(shipments, deadline);
  }

  /** Returns the store's last error, if it is failing. */
  public @Nullable Throwable trouble() {
    return conveyors.stream()
        .map(Conveyor::trouble)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private void flush(List<Shipment> shipments, Deadline deadline) {
    CompletableFuture<Void> all = await(shipments);
    String safe = "; nothing is lost, since the heads carry them";
    if (!timing.await("flush", all, deadline.remaining())) {
      Throwable trouble = trouble();
      throw new DeadlineExceededException(
          "flush: history items were still unwritten at "
              + deadline
              + Timing.because(trouble)
              + safe,
          trouble);
    }
    try {
      all.join();
    } catch (CompletionException e) {
      throw new StoreRejectedException(
          "flush: history items could not be written" + Timing.because(e.getCause()) + safe,
          e.getCause());
    }
  }

  private synchronized Shipment register(Shipment shipment) {
    open.add(shipment);
    footprint.addAndGet(shipment.footprint);
    return shipment;
  }

  /** Queues a shipment that is neither under way nor stored, and returns its current attempt. */
  private synchronized CompletableFuture<Void> start(Shipment shipment) {
    if (shipment.first != null && !shipment.stored && shipment.outstanding == 0) {
      shipment.outstanding = shipment.entries.size();
      shipment.failure = null;
      shipment.attempt = new CompletableFuture<>();
      shipment.first.enqueue(
          shipment.entries.stream().map(entry -> new Parcel(entry, shipment, false)).toList());
    }
    return shipment.attempt;
  }

  private void written(List<Parcel> parcels) {
    long now = timing.scheduler().nanoTime();
    Predicate<Parcel> late =
        parcel ->
            parcel.shipment().isLate(now)
                && !(parcel.entry() instanceof Marker marker && marker.equals(marker.scrubbed()));
    end(parcels.stream().filter(late.negate()).toList(), null);
    removals.pass(parcels.stream().filter(late).toList());
  }

  private void end(List<Parcel> parcels, @Nullable HeadwayException failure) {
    List<Runnable> news = new ArrayList<>();
    synchronized (this) {
      for (Parcel parcel : parcels) {
        Shipment shipment = parcel.shipment();
        if (failure != null) {
          shipment.failure = failure;
        }
        if (--shipment.outstanding == 0) {
          news.add(close(shipment));
        }
      }
    }
    news.forEach(Runnable::run);
  }

  /** Returns what tells those who wait, to be run outside the lock. */
  private Runnable close(Shipment shipment) {
    CompletableFuture<Void> attempt = shipment.attempt;
    HeadwayException failure = shipment.failure;
    if (failure != null) {
      return () -> attempt.completeExceptionally(failure);
    }
    if (shipment.first == writes) {
      timing
          .events()
          .emit(
              () ->
                  new Event.HistoryWritten(
                      shipment.entries.size(),
                      Duration.ofNanos(timing.scheduler().nanoTime() - shipment.keptAt)));
    }
    open.remove(shipment);
    footprint.addAndGet(-shipment.footprint);
    shipment.entries = List.of();
    shipment.stored = true;
    return () -> attempt.complete(null);
  }
}
