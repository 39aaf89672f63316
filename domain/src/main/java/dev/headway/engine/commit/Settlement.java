package dev.headway.engine.commit;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Patience;
import dev.headway.engine.time.Timing;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import dev.headway.records.Fate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds out for good what became of an earlier write. Answers are markers, one for each record. */
public final class Settlement {
  private final Ports ports;
  private final VersionStore store;
  private final Committer committer;
  private final Timing timing;

  /** Settles through the given write path. */
  public Settlement(Ports ports, Committer committer, Timing timing) {
    this.ports = ports;
    this.store = ports.versions();
    this.committer = committer;
    this.timing = timing;
  }

  /** Returns the answer that a request id has so far. */
  public Optional<Marker> lookup(RecordKey key, String requestId, Deadline deadline) {
    Set<String> ids = Set.of(Request.checkId(key, requestId));
    committer.checkRead(key);
    return timing
        .retry(
            key,
            deadline,
            timeout -> Repeats.find(key, store.head(key, timeout), ids, store, timeout))
        .stream()
        .findFirst();
  }

  /** Returns the answer to a request id; if it has none, no write sent so far will give it one. */
  public Optional<Marker> settle(RecordKey key, String requestId, Deadline deadline) {
    return lookup(key, requestId, deadline)
        .or(
            () -> {
              fence(key, deadline);
              return lookup(key, requestId, deadline);
            });
  }

  /**
   * Returns what the ticket's write did; empty if it was not applied and never will be.
   *
   * @param owns whether the records are the asking handle's
   */
  public List<Marker> settle(
      Object subject, String text, Predicate<List<RecordKey>> owns, Deadline deadline) {
    Ticket ticket = Ticket.open(subject, text);
    List<RecordKey> keys = ticket.keys();
    if (!owns.test(keys)) {
      throw new InvalidInputException(
          subject + ": the ticket is for " + Write.name(keys) + "; settle it where it was made",
          null);
    }
    Request request = ticket.request();
    if (request == null) {
      return landed(ticket.witness(), keys.get(0), text, deadline) ? ticket.results() : List.of();
    }
    Supplier<List<Marker>> lookup =
        () -> keys.stream().flatMap(key -> lookup(key, request.id(), deadline).stream()).toList();
    List<Marker> markers = lookup.get();
    if (markers.size() < keys.size()) {
      fence(keys.get(0), deadline);
      markers = lookup.get();
    }
    return request.wasAnsweredBy(markers, keys.size()) ? markers : List.of();
  }

  /** Returns the fate that markers stand for. */
  public static <V> Fate<V> fate(List<Marker> markers, Supplier<V> applied) {
    if (markers.isEmpty()) {
      return new Fate.NotApplied<>();
    }
    if (markers.stream().anyMatch(marker -> marker.answer() == Marker.Answer.APPLIED)) {
      return new Fate.Applied<>(applied.get());
    }
    return markers.get(0).answer() == Marker.Answer.REFUSED
        ? new Fate.Refused<>()
        : new Fate.Unchanged<>();
  }

  /** A commit is conditional on all its records, so a fence on the {@code first} stops it. */
  private boolean landed(Witness witness, RecordKey first, String ticket, Deadline deadline) {
    RecordKey key = witness.key();
    committer.checkRead(key);
    if (timing.retry(key, deadline, timeout -> store.head(key, timeout)).latest()
        < witness.number()) {
      // A read cannot show that a request in flight will never land.
      fence(first, deadline);
    }
    Head head = timing.retry(key, deadline, timeout -> store.head(key, timeout));
    Supplier<Optional<Witness.Testimony>> ask =
        () ->
            Optional.of(timing.retry(key, deadline, timeout -> witness.ask(head, ports, timeout)))
                .filter(testimony -> testimony != Witness.Testimony.NOT_FOUND);
    return (head.hides(witness.number())
            ? ask.get()
            : new Patience(timing, deadline).find(key, ask))
        .map(Witness.Testimony.LANDED::equals)
        .orElseThrow(
            () ->
                new OutcomeUnknownException(
                    key
                        + ": the outcome stays unknown, because version "
                        + witness.number()
                        + ", whose owner would tell, is gone",
                    ticket,
                    null));
  }

  private void fence(RecordKey key, Deadline deadline) {
    committer.run(
        new Write<>(List.of(key), Change.of(draft -> new Effect.Fence()), null, deadline));
  }
}
