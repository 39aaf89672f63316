package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Failures;
import dev.headway.engine.time.Timing;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.OverloadedException;
import dev.headway.events.Event;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.port.ChangeStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * {@link Follower}: takes its name when that is free, reads while it holds it, and ends on an error
 * that will not pass.
 */
final class StreamFollower implements Follower {
  private static final System.Logger LOG = System.getLogger(StreamFollower.class.getName());
  private static final long STANDBY_NANOS = Duration.ofSeconds(1).toNanos();

  final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final StoredSubscription subscription;
  private final FollowOptions options;
  private final ChangeStream stream;
  private final Timing timing;
  private final IdleWaits waits = new IdleWaits();
  private final Run run;

  /** Null for a follower without a name. */
  private final @Nullable Lease lease;

  private volatile Lease.@Nullable Held held;
  private volatile @Nullable StreamReader reader;
  private volatile boolean active;
  private volatile @Nullable Thread thread;

  /** Whether its place has expired, so that it is to replay the table. */
  private boolean expired;

  StreamFollower(
      StoredSubscription subscription, String name, FollowOptions options, ChangeStream stream) {
    this.subscription = subscription;
    this.options = options;
    this.stream = stream;
    this.timing = subscription.engine.timing();
    this.lease = name.isEmpty() ? null : new Lease(subscription, name, options.lease());
    this.run =
        new Run(timing, name, new CompletableFuture<>()) {
          @Override
          void beforeDelivery() {
            Lease.Held current = held;
            if (stop.isDone() || (current != null && !current.isValid())) {
              throw new Halt(null);
            }
          }
        };
  }

  /**
   * Takes its place on the caller's thread if the name is free, so that what is wrong is thrown
   * there.
   */
  void start() {
    try {
      var unused = new ShardList(stream, subscription.engine).current();
      activate();
    } catch (RuntimeException e) {
      deactivate();
      RuntimeException error = explained(e);
      ended.completeExceptionally(error);
      throw error;
    }
    timing.scheduler().execute(() -> timing.scheduler().runUsersCode(this::runToEnd));
  }

  @Override
  public boolean isActive() {
    return active;
  }

  @Override
  public Duration lag() {
    StreamReader current = reader;
    return current == null ? Duration.ZERO : timing.since(current.deliveredThrough());
  }

  @Override
  public Optional<Throwable> failure() {
    return Optional.ofNullable(run.failure);
  }

  @Override
  public void awaitIdle(Duration timeout) {
    refuseInHandler("awaitIdle");
    Deadline deadline = new Deadline(timing.scheduler(), timeout);
    IdleWaits.Wait wait = waits.add(timing.scheduler().nanoTime());
    try {
      timing.await(run, CompletableFuture.anyOf(wait.idle(), ended), deadline.remaining());
    } finally {
      waits.remove(wait);
    }
    if (wait.idle().isDone()) {
      return;
    }
    if (ended.isDone()) {
      awaitEnd();
      throw new CallAbortedException(run + " is closed", null);
    }
    Throwable failure = run.failure;
    throw new DeadlineExceededException(
        run
            + " was not idle within "
            + deadline
            + (failure == null && !active
                ? ", since another follower has its name"
                : Timing.because(failure)),
        failure);
  }

  @Override
  public void awaitEnd() {
    refuseInHandler("awaitEnd");
    timing.join(run, ended);
  }

  @Override
  public void close() {
    stop();
    awaitStop(timing.deadline());
  }

  void stop() {
    run.stop.complete(null);
    waits.wake();
  }

  void awaitStop(Deadline deadline) {
    if (!Thread.currentThread().equals(thread) && !timing.await(run, ended, deadline.remaining())) {
      LOG.log(
          System.Logger.Level.WARNING,
          run + " was closed while its handler was still running; it ends when that returns");
    }
  }

  private void refuseInHandler(String call) {
    if (Thread.currentThread().equals(thread)) {
      throw new InvalidInputException(
          run + ": a handler cannot call " + call + ", which would wait for it", null);
    }
  }

  private void runToEnd() {
    thread = Thread.currentThread();
    Throwable error = null;
    try {
      while (!run.stop.isDone()) {
        readOrWait();
      }
    } catch (Throwable e) {
      error = e instanceof Run.Halt ? requireNonNull(e.getCause()) : explained(e);
      if (!(e instanceof Run.Halt)) {
        timing.events().emit(() -> new Event.FeedFailed(run.name, e.getClass().getName()));
        LOG.log(System.Logger.Level.ERROR, run + " has ended", error);
      }
    }
    // An interrupt that a handler has left must not keep the place from being saved.
    Thread.interrupted();
    deactivate();
    run.failure = error;
    reader = null;
    thread = null;
    var unused = error == null ? ended.complete(null) : ended.completeExceptionally(error);
  }

  /** Reads for as long as it holds its name, or else waits a while for that. */
  private void readOrWait() {
    try {
      if (active || activate()) {
        requireNonNull(reader).run(waits, this::save);
      }
    } catch (Run.Halt halt) {
      if (halt.getCause() != null) {
        throw halt;
      }
    } catch (FeedExpiredException e) {
      replayAfter(e);
    } catch (DeadlineExceededException | OutcomeUnknownException | OverloadedException e) {
      run.failed("keeping its place", e, 1, "it tries again");
    }
    deactivate();
    timing.await(run, run.stop, Math.min(STANDBY_NANOS, options.lease().toNanos() / 4));
  }

  private boolean activate() {
    Optional<FeedPlace> place = Optional.ofNullable(reader).map(StreamReader::place);
    if (lease != null) {
      Lease.Held taken = lease.tryAcquire().orElse(null);
      held = taken;
      run.failure = null;
      if (taken == null) {
        reader = null;
        expired = false;
        return false;
      }
      place = taken.place();
    }
    StreamReader opened = null;
    try {
      opened =
          place.isEmpty() || expired
              ? null
              : StreamReader.resume(subscription, options, stream, place.get(), run);
    } catch (FeedExpiredException e) {
      replayAfter(e);
    }
    if (opened == null) {
      opened = StreamReader.begin(subscription, options, stream, run);
      FeedPlace fresh = opened.place();
      Optional.ofNullable(held).ifPresent(hold -> hold.keep(fresh));
      save();
      expired = false;
    }
    reader = opened;
    active = true;
    return true;
  }

  private void replayAfter(FeedExpiredException e) {
    if (options.start() != FollowOptions.Start.REPLAY) {
      throw e;
    }
    run.failed("reading the stream", e, 1, "it replays the table");
    expired = true;
  }

  private void save() {
    Optional.ofNullable(held).ifPresent(Lease.Held::save);
  }

  private void deactivate() {
    active = false;
    Lease.Held current = held;
    held = null;
    try {
      Optional.ofNullable(current).ifPresent(Lease.Held::release);
    } catch (HeadwayException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          run + " could not save its place, so its last changes will come again",
          e);
    }
  }

  private HeadwayException explained(Throwable error) {
    return error instanceof FeedExpiredException
        ? new FeedExpiredException(
            run
                + ": its place in the stream has expired ("
                + error.getMessage()
                + "), so changes may be missing; start it with FollowOptions.withReplay, or under a new name to go on without them",
            error)
        : Failures.typed(run, error);
  }
}
