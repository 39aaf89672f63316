package dev.headway.engine.feed;

import dev.headway.engine.Engine;
import dev.headway.engine.heads.OwnTypes;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.scheduling.Scheduler;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A follower's hold on its name, on the head that also has its place. Another follower takes over
 * once it has seen that head unchanged for the length of the lease, so no two clocks are compared.
 */
final class Lease {
  private static final String HOLDER = "holder";
  private static final String MILLIS = "leaseMillis";
  private static final String PLACE = "place";
  private static final String TYPES = "types";
  private static final long SAVE_NANOS = Duration.ofSeconds(1).toNanos();

  private final Engine engine;
  private final Scheduler scheduler;
  private final RecordKey key;
  private final Duration length;
  private final List<Value> types;
  private final String holder;

  private String seenCommit = "";
  private long seenAt;

  Lease(StoredSubscription subscription, String name, Duration length) {
    this.engine = subscription.engine;
    this.scheduler = engine.timing().scheduler();
    this.key = new RecordKey(OwnTypes.FOLLOWERS, name);
    this.length = length;
    this.types =
        subscription.parts.stream()
            .map(StoredSubscription.Part::name)
            .distinct()
            .<Value>map(Value.Text::new)
            .toList();
    this.holder = engine.timing().random().commitId();
  }

  /** Takes the name if it is free, or if its holder has stopped renewing it. */
  Optional<Held> tryAcquire() {
    Head head = engine.head(key, engine.timing().deadline());
    Attributes state = head.state();
    checkTypes(state);
    String commit = head.newest() == null ? "" : head.newest().commitId();
    if (!commit.equals(seenCommit)) {
      seenCommit = commit;
      seenAt = scheduler.nanoTime();
    }
    if (state.get(HOLDER) != null
        && !isOwn(state)
        && scheduler.nanoTime() - seenAt < Duration.ofMillis(state.number(MILLIS)).toNanos()) {
      if (!typesOf(state).containsAll(types)) {
        addTypes();
      }
      return Optional.empty();
    }
    Held held = new Held(state.get(PLACE) instanceof Attributes place ? FeedPlace.of(place) : null);
    if (!held.write(
        current ->
            (current == null ? "" : current.commitId()).equals(commit)
                || (current != null && isOwn(current.state())),
        true)) {
      return Optional.empty();
    }
    held.scheduleSave();
    return Optional.of(held);
  }

  private boolean isOwn(Attributes state) {
    return new Value.Text(holder).equals(state.get(HOLDER));
  }

  /** A follower that lacked one of them would pass over its changes. */
  private void checkTypes(Attributes state) {
    if (!types.containsAll(typesOf(state))) {
      throw new InvalidInputException(
          "follower "
              + key.id()
              + ": this name follows "
              + typesOf(state)
              + ", and the subscription has only "
              + types
              + "; use another name, or keep each type with a handler that does nothing",
          null);
    }
  }

  /**
   * Makes a holder that lacks one of this follower's types give the name up, without moving its
   * place any further.
   */
  private void addTypes() {
    engine.run(
        key,
        Change.of(
            draft -> {
              Attributes state = stateOf(draft);
              return replace(
                  draft,
                  state.with(
                      TYPES,
                      new Value.ListOf(
                          Stream.concat(typesOf(state).stream(), types.stream())
                              .distinct()
                              .toList())));
            }),
        engine.timing().deadline());
  }

  private static List<Value> typesOf(Attributes state) {
    return state.get(TYPES) instanceof Value.ListOf stored ? stored.values() : List.of();
  }

  private static Attributes stateOf(Draft draft) {
    return Optional.ofNullable(draft.current()).map(StoredVersion::state).orElse(Attributes.EMPTY);
  }

  private Effect replace(Draft draft, Attributes state) {
    return new Effect.Replace(
        new StoredVersion(key, 1, engine.timing().now(), draft.commitId(), state), List.of());
  }

  /** The time from taking the name to giving it up or losing it. */
  final class Held {
    private volatile @Nullable FeedPlace place;
    private volatile long renewedAt;
    private volatile boolean ended;

    private Held(@Nullable FeedPlace place) {
      this.place = place;
    }

    /** Returns the place that is being saved; at first the stored one, if there is one. */
    Optional<FeedPlace> place() {
      return Optional.ofNullable(place);
    }

    /** Saves that place from now on. */
    void keep(FeedPlace other) {
      place = other;
    }

    /** Returns whether no other follower can have taken over. */
    boolean isValid() {
      return !ended && scheduler.nanoTime() - renewedAt < length.toNanos();
    }

    /** Saves the place, which renews the lease. */
    void save() {
      if (!write(current -> !ended && current != null && isOwn(current.state()), true)) {
        ended = true;
      }
    }

    /** Saves the place, and frees the name unless another follower has it. */
    void release() {
      ended = true;
      var unused = write(current -> current != null && isOwn(current.state()), false);
    }

    private void scheduleSave() {
      scheduler.schedule(
          () -> scheduler.execute(this::saveIfDue), Math.min(SAVE_NANOS, length.toNanos() / 6));
    }

    private void saveIfDue() {
      try {
        if (!ended
            && (place().filter(FeedPlace::isUnsaved).isPresent()
                || scheduler.nanoTime() - renewedAt >= length.toNanos() / 3)) {
          save();
        }
      } catch (HeadwayException e) {
        engine.timing().events().retried(e);
      }
      if (!ended) {
        scheduleSave();
      }
    }

    /**
     * Returns whether it holds the name afterwards. The place is taken as the commit is decided, so
     * a later commit never has an earlier one.
     */
    private boolean write(Predicate<@Nullable StoredVersion> allowed, boolean holds) {
      long sentAt = scheduler.nanoTime();
      Change<Effect> change =
          Change.of(
              draft -> {
                if (!allowed.test(draft.current())) {
                  return new Effect.Keep();
                }
                if (!types.containsAll(typesOf(stateOf(draft)))) {
                  return replace(draft, stateOf(draft).with(HOLDER, null));
                }
                Attributes state =
                    Attributes.builder(2)
                        .put(MILLIS, length.toMillis())
                        .put(TYPES, new Value.ListOf(types))
                        .build()
                        .with(HOLDER, holds ? new Value.Text(holder) : null)
                        .with(PLACE, place().map(FeedPlace::toAttributes).orElse(null));
                return replace(draft, state);
              });
      boolean renewed =
          engine.run(key, change, engine.timing().deadline()) instanceof Effect.Replace written
              && isOwn(written.newest().state());
      if (renewed) {
        renewedAt = sentAt;
      }
      return renewed;
    }
  }
}
