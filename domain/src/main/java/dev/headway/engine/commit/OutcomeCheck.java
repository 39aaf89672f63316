package dev.headway.engine.commit;

import dev.headway.engine.outcome.AddSearch;
import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.errors.DamagedDataException;
import dev.headway.port.Add;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a commit whose condition has failed had landed before (rule 3). That is asked
 * even when the client reports one attempt, since a proxy or an HTTP stack can deliver a request
 * twice without telling it.
 */
record OutcomeCheck(VersionStore store, DecidingVersion.Owners owners) {
  /** How often a version that must exist is looked for; a transaction's items appear one by one. */
  private static final int MAX_SEARCHES = 8;

  /**
   * What became of a commit.
   *
   * @param add where it landed, if it took the shortcut
   */
  record Outcome(boolean landed, AddSearch.@Nullable Found add) {}

  /**
   * Returns the outcome; empty if the deciding version may still appear. The heads that it reads
   * are added to those that the state has found.
   *
   * @throws DamagedDataException if that version is gone
   */
  Optional<Outcome> of(State.CheckingOutcome state, Duration timeout) {
    Add add = state.commit().add();
    return add == null
        ? hasLanded(state, timeout).map(landed -> new Outcome(landed, null))
        : find(add, state, timeout);
  }

  private Optional<Boolean> hasLanded(State.CheckingOutcome state, Duration timeout) {
    Map<RecordKey, Head> found = state.found();
    List<DraftCommit> drafts = state.commit().batch().drafts();
    if (found.isEmpty()) {
      Iterator<Head> heads =
          store.heads(drafts.stream().map(Draft::key).toList(), timeout).iterator();
      drafts.forEach(draft -> found.put(draft.key(), heads.next()));
    }
    DecidingVersion unmoved = null;
    for (DraftCommit draft : drafts) {
      DecidingVersion deciding = draft.deciding();
      Head head = found.getOrDefault(draft.key(), draft.base());
      if (deciding != null && !head.token().equals(draft.base().token())) {
        return isOurs(deciding, head, state, timeout);
      }
      unmoved = deciding == null ? unmoved : deciding;
    }
    if (unmoved == null || !state.uncertain()) {
      // With no version at stake, deciding again is harmless: a request id would be found answered.
      return Optional.of(false);
    }
    // Only a record that was merely checked has moved, so an earlier attempt may be half visible.
    // A claim waits for that transaction to end.
    Head head = store.claim(unmoved.key(), timeout);
    found.put(unmoved.key(), head);
    return isOurs(unmoved, head, state, timeout);
  }

  /**
   * An add's failure may rest on a clause that can become true again, so it is fenced first (rule
   * 22).
   */
  private Optional<Outcome> find(Add add, State.CheckingOutcome state, Duration timeout) {
    Head head = state.found().computeIfAbsent(add.key(), key -> store.head(key, timeout));
    if (add.mayStillLand(head) && head.journal().find(add.addition().commitId()).isEmpty()) {
      head = store.journals().orElseThrow().fence(add.key(), head.token().turn(), timeout);
      state.found().put(add.key(), head);
      if (add.mayStillLand(head)) {
        throw new StoreUnavailableException("a fence has not raised the turn", null);
      }
    }
    AddSearch search = AddSearch.of(add);
    AddSearch.Found found = search.in(head, store, timeout);
    return conclude(found.finding(), search.first(), head, state)
        .map(landed -> new Outcome(landed, found));
  }

  private Optional<Boolean> isOurs(
      DecidingVersion deciding, Head head, State.CheckingOutcome state, Duration timeout) {
    return conclude(deciding.check(head, store, owners, timeout), deciding, head, state);
  }

  private static Optional<Boolean> conclude(
      DecidingVersion.Finding finding,
      DecidingVersion deciding,
      Head head,
      State.CheckingOutcome state) {
    if (finding != DecidingVersion.Finding.NOT_FOUND || !state.uncertain()) {
      return Optional.of(finding == DecidingVersion.Finding.LANDED);
    }
    if (head.hides(deciding.number()) || state.searches() >= MAX_SEARCHES) {
      throw new DamagedDataException(
          deciding.key() + ": version " + deciding.number() + ", whose owner would tell, is gone",
          null);
    }
    return Optional.empty();
  }
}
