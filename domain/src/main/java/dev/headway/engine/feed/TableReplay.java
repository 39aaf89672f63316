package dev.headway.engine.feed;

import dev.headway.checks.ScanOptions;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.listing.TableScanner;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.FeedChange;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Replay;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Delivers what the table holds, type after type, and notes in the place how far it has come (rule
 * 27).
 */
record TableReplay(
    StoredSubscription subscription,
    FollowOptions options,
    FeedPlace place,
    Replayed replayed,
    Run run) {
  private static final String POSITION = "position";

  /**
   * Stands among the types for an announcement that is still to be made. No type's name lacks a
   * {@code #}.
   */
  private static final String BEGINS = "begins";

  private static final String ENDS = "ends";
  private static final long NOTE_NANOS = Duration.ofMillis(200).toNanos();

  /** Returns what is left of a replay that has not begun. */
  static Attributes all(StoredSubscription subscription) {
    Attributes.Builder left =
        Attributes.builder(2).put(BEGINS, Attributes.EMPTY).put(ENDS, Attributes.EMPTY);
    subscription.parts.forEach(part -> left.put(part.name(), Attributes.EMPTY));
    return left.build();
  }

  /** Does what is left of it. */
  void finish() {
    announce(BEGINS, Replay.BEGINS);
    subscription.parts.stream()
        .collect(
            Collectors.groupingBy(
                StoredSubscription.Part::name, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (type, parts) -> {
              if (place.toReplay().get(type) instanceof Attributes left) {
                // With several handlers of one type, a restart begins that type again.
                parts.forEach(
                    part ->
                        replay(
                            part,
                            parts.size() == 1 && left.get(POSITION) instanceof Attributes at
                                ? at
                                : null,
                            parts.size() == 1));
                note(type, null);
              }
            });
    announce(ENDS, Replay.ENDS);
  }

  private <C extends FeedChange, E> void replay(
      StoredSubscription.Part<C, E> part, @Nullable Attributes position, boolean resumable) {
    ScanPlan<E> plan = part.source().plan();
    ScanOptions rate =
        ScanOptions.defaults()
            .withItemsPerSecond(options.replayRate().itemsPerSecond())
            .withReadUnitsPerSecond(options.replayRate().readUnitsPerSecond());
    TableScanner<E> scanner = new TableScanner<>(plan, rate, 1, position, Integer.MAX_VALUE);
    Delivery<C> delivery = part.delivery(run);

    for (long notedAt = now(); scanner.hasStep(); ) {
      Optional<Optional<E>> stepped =
          delivery.attempt(
              () -> "the replay of type " + plan.type(), () -> Optional.ofNullable(scanner.step()));
      if (stepped.isEmpty() && !scanner.skip()) {
        throw new StoreRejectedException(
            run
                + ": a request of the replay has failed, and cannot be skipped; see the log for its cause",
            null);
      }
      stepped
          .flatMap(found -> found)
          .ifPresent(element -> part.source().replay(element, replayed, scanner.rate(), delivery));
      if (resumable && now() - notedAt > NOTE_NANOS) {
        notedAt = now();
        Optional.ofNullable(scanner.position())
            .ifPresent(at -> note(part.name(), Attributes.EMPTY.with(POSITION, at)));
      }
    }
  }

  private void announce(String name, Replay phase) {
    if (place.toReplay().get(name) != null) {
      var unused =
          subscription
              .parts
              .get(0)
              .delivery(run)
              .attempt(
                  () -> "the announcement that a replay " + name,
                  () -> {
                    options.onReplay().handle(phase);
                    return true;
                  });
      note(name, null);
    }
  }

  private void note(String name, @Nullable Attributes left) {
    place.replay(place.toReplay().with(name, left), run.timing.now());
  }

  private long now() {
    return run.timing.scheduler().nanoTime();
  }
}
