package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.errors.InvalidInputException;
import dev.headway.events.Event;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.FeedChange;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.Subscription;
import dev.headway.port.StreamRecord;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@link Subscription} as a list of types with their handlers. */
public final class StoredSubscription implements Subscription {
  /** One type with its handler. */
  record Part<C extends FeedChange, E>(
      ChangeSource<C, E> source, ChangeHandler<? super C> handler, FailurePolicy policy) {
    /** Names the type in a follower's place. */
    String name() {
      return source.plan().kind() + "#" + source.plan().type();
    }

    Delivery<C> delivery(Run run) {
      return new Delivery<>(handler, policy, run);
    }

    /** Returns how many changes the handler took. */
    int deliver(StreamRecord record, Replayed replayed, Run run) {
      ScanPlan<E> plan = source.plan();
      Delivery<C> delivery = delivery(run);
      delivery
          .attempt(
              () -> "an item of type " + plan.type() + " at " + record.sequence(),
              () -> record.change(plan.kind(), plan.type()))
          .flatMap(change -> change)
          .ifPresent(change -> source.decode(change, replayed, delivery));
      if (delivery.delivered() > 0) {
        run.timing
            .events()
            .emit(
                () ->
                    new Event.ChangesDelivered(
                        run.name,
                        plan.type(),
                        delivery.delivered(),
                        run.timing.since(record.time())));
      }
      return delivery.delivered();
    }

    Part<C, E> with(Function<FeedFailure, FeedFailure.Action> other) {
      return new Part<>(source, handler, policy.orElse(other));
    }
  }

  final Engine engine;
  final List<Part<?, ?>> parts;

  private StoredSubscription(Engine engine, List<Part<?, ?>> parts) {
    this.engine = engine;
    this.parts = parts;
  }

  /** Returns the subscription to one type. */
  public static <C extends FeedChange> Subscription of(
      ChangeSource<C, ?> source, ChangeHandler<? super C> handler) {
    return new StoredSubscription(
        source.plan().engine(),
        List.of(new Part<>(source, requireNonNull(handler, "handler"), new FailurePolicy(null))));
  }

  /** Returns a subscription as it was made, or throws unless a handle of that instance made it. */
  static StoredSubscription on(Engine engine, Subscription subscription) {
    if (subscription instanceof StoredSubscription own && own.engine.equals(engine)) {
      return own;
    }
    throw new InvalidInputException(
        "the subscription was not made by a handle of this instance; call onChange on one that is",
        null);
  }

  @Override
  public Subscription and(Subscription other) {
    return new StoredSubscription(
        engine, Stream.concat(parts.stream(), on(engine, other).parts.stream()).toList());
  }

  @Override
  public Subscription onFailure(Function<FeedFailure, FeedFailure.Action> policy) {
    requireNonNull(policy, "policy");
    return new StoredSubscription(
        engine, parts.stream().<Part<?, ?>>map(part -> part.with(policy)).toList());
  }

  @Override
  public boolean deliver(StreamRecord record, CompletableFuture<?> stop) {
    Run run = new Run(engine.timing(), "", stop);
    try {
      parts.forEach(part -> part.deliver(record, Replayed.NONE, run));
      return true;
    } catch (Run.Halt halted) {
      return false;
    }
  }
}
