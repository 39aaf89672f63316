package dev.headway.engine.indexes;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.paging.Listing;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places where an index may hold a copy of one head's state, which an erase has to outwait. */
public final class IndexCopies {
  /** An index that lags may still have the head at the keys of this many earlier states. */
  private static final int RECENT_STATES = 20;

  private final IndexedType type;
  private final RecordKey key;
  private final Set<IndexEntry> places = new CopyOnWriteArraySet<>();

  /** Starts with no place. */
  public IndexCopies(IndexedType type, RecordKey key) {
    this.type = type;
    this.key = key;
  }

  /** Returns how many of the most recent states to add; 1 if no declared index holds any. */
  public int statesWanted() {
    return holdingState().findAny().isPresent() ? RECENT_STATES : 1;
  }

  /** Adds the places that the head had with that state. */
  public void addState(Attributes state, Instant time) {
    for (Derivation<?> index : holdingState().toList()) {
      try {
        index.entry(key, state, time).ifPresent(places::add);
      } catch (UnreadableStateException | FunctionFailedException | InvalidInputException e) {
        // Such a state got no keys from this declaration, and must not keep its record from being
        // erased.
      }
    }
  }

  /** Adds a head's keys, but for those in an index that is declared to hold no state. */
  public void addAll(List<IndexEntry> indexed) {
    indexed.stream()
        .filter(
            entry ->
                type.indexing().declarations().stream()
                    .noneMatch(
                        each ->
                            each.index().ref().equals(entry.index()) && !each.index().holdsState()))
        .filter(entry -> !entry.partition().isEmpty() && !entry.sort().isEmpty())
        .forEach(places::add);
  }

  /** Waits until no place has a copy that is {@code erased}. */
  public void awaitGone(Predicate<StoredVersion> erased, Deadline deadline) {
    places.forEach(
        place -> type.engine().timing().awaitIndex(key, deadline, () -> shows(place, erased)));
  }

  private boolean shows(IndexEntry place, Predicate<StoredVersion> erased) {
    Engine engine = type.engine();
    IndexRange range =
        new IndexRange(place.index(), place.partition(), place.sort(), place.sort(), false);
    try {
      return Pager.all(
              (@Nullable Attributes after) ->
                  engine.request(
                      key,
                      engine.timing().deadline(),
                      timeout ->
                          engine.store().query(range, after, Listing.MAX_PAGE_SIZE, timeout)))
          .anyMatch(
              hit ->
                  hit.key().equals(key)
                      && hit.newest() != null
                      && hit.newest().life() == StoredVersion.Life.LIVE
                      && erased.test(hit.newest()));
    } catch (StoreRejectedException e) {
      // A head keeps its keys after their index has been dropped from the table.
      if (holdingState().anyMatch(each -> each.index().ref().equals(place.index()))) {
        throw e;
      }
      return false;
    }
  }

  private Stream<Derivation<?>> holdingState() {
    return type.indexing().declarations().stream().filter(each -> each.index().holdsState());
  }
}
