package dev.headway.engine.outcome;

import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import dev.headway.records.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds out for good what became of an earlier write. A read cannot show that a request in flight
 * will never land, so "not applied" takes a fence (rule 6).
 *
 * @param store where the data is
 * @param owners finds owners that no version item names
 * @param timing for retries
 * @param heads reads a record's head
 * @param fence commits a fence on a record
 */
public record Settlement(
    VersionStore store,
    DecidingVersion.Owners owners,
    Timing timing,
    BiFunction<RecordKey, Deadline, Head> heads,
    BiConsumer<RecordKey, Deadline> fence) {
  /** Returns the answer that a request id has so far. */
  public Optional<Result> lookup(RecordKey key, String requestId, Deadline deadline) {
    return markers(List.of(key), requestId, deadline).stream().findFirst().map(Result::of);
  }

  /** Returns the answer to a request id; if it has none, no write sent so far will give it one. */
  public List<Result> settle(RecordKey key, String requestId, Deadline deadline) {
    return finalMarkers(List.of(key), requestId, deadline).stream().map(Result::of).toList();
  }

  /**
   * Returns what the ticket's write did to each record; empty if it was not applied and never will
   * be.
   *
   * @param owns whether the records are the asking handle's
   */
  public List<Result> settle(
      Object subject, String text, Predicate<List<RecordKey>> owns, Deadline deadline) {
    Ticket ticket = Ticket.open(subject, text);
    List<RecordKey> keys = ticket.keys();
    if (!owns.test(keys)) {
      throw new InvalidInputException(
          subject
              + ": the ticket is for "
              + (keys.size() == 1 ? keys.get(0) : keys)
              + "; settle it where it was made",
          null);
    }
    RequestId request = ticket.request();
    if (request == null && ticket.add() != null) {
      return settle(ticket.add(), ticket.place(), text, deadline);
    }
    if (request == null) {
      return landed(ticket.deciding(), keys.get(0), text, deadline) ? ticket.results() : List.of();
    }
    List<Marker> markers = finalMarkers(keys, request.id(), deadline);
    return request.wasAnsweredBy(markers, keys.size())
        ? markers.stream().map(Result::of).toList()
        : List.of();
  }

  /** Returns the fate that a write's results stand for. */
  public static <V> Fate<V> fate(List<Result> results, Supplier<V> applied) {
    if (results.isEmpty()) {
      return new Fate.NotApplied<>();
    }
    if (results.stream().anyMatch(result -> result.answer() == Marker.Answer.APPLIED)) {
      return new Fate.Applied<>(applied.get());
    }
    return results.get(0).answer() == Marker.Answer.REFUSED
        ? new Fate.Refused<>()
        : new Fate.Unchanged<>();
  }

  /** A commit is conditional on all its records, so a fence on the first stops it. */
  private List<Marker> finalMarkers(List<RecordKey> keys, String requestId, Deadline deadline) {
    List<Marker> markers = markers(keys, requestId, deadline);
    if (markers.size() == keys.size()) {
      return markers;
    }
    fence.accept(keys.get(0), deadline);
    return markers(keys, requestId, deadline);
  }

  private List<Marker> markers(List<RecordKey> keys, String requestId, Deadline deadline) {
    Set<String> ids = Set.of(RequestId.checkId(keys.get(0), requestId));
    List<Marker> markers = new ArrayList<>();
    for (RecordKey key : keys) {
      Head head = heads.apply(key, deadline);
      markers.addAll(
          timing.retry(
              key, deadline, timeout -> MarkerLookup.find(key, head, ids, store, timeout)));
    }
    return markers;
  }

  private boolean landed(
      DecidingVersion deciding, RecordKey first, String ticket, Deadline deadline) {
    RecordKey key = deciding.key();
    Head seen = heads.apply(key, deadline);
    if (seen.latest() < deciding.number()) {
      fence.accept(first, deadline);
    }
    Head head = seen.latest() < deciding.number() ? heads.apply(key, deadline) : seen;
    Supplier<Optional<DecidingVersion.Finding>> check =
        () ->
            Optional.of(
                    timing.retry(
                        key, deadline, timeout -> deciding.check(head, store, owners, timeout)))
                .filter(finding -> finding != DecidingVersion.Finding.NOT_FOUND);
    return awaitFinding(deciding, head, ticket, deadline, check) == DecidingVersion.Finding.LANDED;
  }

  /**
   * An add that is not found can still land, whatever the head's number, until a fence has changed
   * the commit id.
   */
  private List<Result> settle(AddSearch add, long place, String ticket, Deadline deadline) {
    RecordKey key = add.first().key();
    Function<Head, AddSearch.Found> search =
        head -> timing.retry(key, deadline, timeout -> add.in(head, store, timeout));
    AddSearch.Found found = search.apply(heads.apply(key, deadline));
    if (found.finding() != DecidingVersion.Finding.LANDED) {
      fence.accept(key, deadline);
      Head head = heads.apply(key, deadline);
      found =
          awaitFinding(
              add.first(),
              head,
              ticket,
              deadline,
              () ->
                  Optional.of(search.apply(head))
                      .filter(each -> each.finding() != DecidingVersion.Finding.NOT_FOUND));
    }
    return found.finding() == DecidingVersion.Finding.LANDED
        ? List.of(
            new Result(key, Marker.Answer.APPLIED, found.number() + place, add.first().commitId()))
        : List.of();
  }

  /** Waits briefly for a deciding version that is not pruned. */
  private <F> F awaitFinding(
      DecidingVersion deciding,
      Head head,
      String ticket,
      Deadline deadline,
      Supplier<Optional<F>> check) {
    return (head.hides(deciding.number())
            ? check.get()
            : new BriefWait(timing, deadline).find(deciding.key(), check))
        .orElseThrow(
            () ->
                new OutcomeUnknownException(
                    deciding.key()
                        + ": the outcome stays unknown, because version "
                        + deciding.number()
                        + ", whose owner would tell, is gone",
                    ticket,
                    null));
  }
}
