package dev.headway.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.heads.LeasedHeads;
import dev.headway.engine.heads.SharedRead;
import dev.headway.engine.history.HistoryJob;
import dev.headway.engine.outcome.AddSearch;
import dev.headway.engine.outcome.Ticket;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.pacing.Pause;
import dev.headway.engine.time.Failures;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Answer;
import dev.headway.engine.write.Call;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Step;
import dev.headway.engine.write.Waiting;
import dev.headway.engine.write.Write;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OverloadedException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Add;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the calls for one set of records from waiting to answered, one {@link State} at a time. It
 * never waits and never throws: each step says what to wait for, and who is answered. One thread at
 * a time runs it.
 */
public final class CommitLoop {
  private final List<RecordKey> keys;
  private final LoopServices services;
  private final Timing timing;
  private final Pacer pacer;
  private final LeasedHeads heads;
  private final BatchFiller filler;
  private final CommitMemory.Share memory;
  private State state = State.NEEDS_HEADS;
  private @Nullable Throwable lastError;

  public CommitLoop(List<RecordKey> keys, LoopServices services) {
    this.keys = keys;
    this.services = services;
    this.timing = services.timing();
    this.pacer = services.pacers().get();
    this.heads =
        new LeasedHeads(
            keys, services.cache(), services.store(), services.history(), timing, pacer);
    this.memory = services.memory().share();
    this.filler = new BatchFiller(keys, services, heads, pacer);
  }

  /** Handles the current state, for a queue that has calls. */
  public Step step(Waiting waiting) {
    try {
      dropWhatCallersLeft();
      // Each function gets its own call's context, and a request that of the first call.
      return state instanceof State.Deciding deciding
          ? decide(deciding.batch(), waiting)
          : waiting.calls().get(0).context().call(() -> handle(waiting));
    } catch (StoreUnavailableException e) {
      return retry(state, e);
    } catch (Throwable e) {
      return fail(Failures.typed(Write.name(keys), e), waiting);
    } finally {
      if (isBetweenCommits()) {
        memory.release();
      }
    }
  }

  /** Returns whether no batch has been begun. */
  public boolean isBetweenCommits() {
    return state instanceof State.NeedsHeads;
  }

  /** Lets go of the records, because no call is waiting. */
  public void stop() {
    if (state instanceof State.InFlight && !(state instanceof State.Landed)) {
      heads.forget();
    }
    if (state instanceof State.AwaitingHistory awaiting) {
      awaiting.stored().cancel(false);
    }
    state = State.NEEDS_HEADS;
    memory.release();
    heads.release();
  }

  private Step handle(Waiting waiting) {
    if (state instanceof State.Confirming confirming) {
      return confirm(confirming.batch(), waiting);
    } else if (state instanceof State.AwaitingHistory awaiting) {
      return resume(awaiting);
    } else if (state instanceof State.BackingOff backingOff) {
      Batch batch = backingOff.commit().batch();
      return goTo(
          batch.calls().stream().allMatch(call -> pacer.leavesTime(call.write().deadline()))
              ? new State.Sending(backingOff.commit(), false)
              : newBatch(batch.confirmedThrough));
    } else if (state instanceof State.Sending sending) {
      return send(sending, waiting);
    } else if (state instanceof State.CheckingOutcome checking) {
      return checkOutcome(checking, waiting);
    } else if (state instanceof State.Landed landed) {
      return goTo(
          State.NEEDS_HEADS,
          landed.answers(),
          pacer.afterWin(waiting.size(), landed.answers().size()));
    }
    return obtainHeads(waiting);
  }

  /**
   * A commit that cannot have landed is decided again without them; any other goes on while a
   * caller is left (rules 4 and 8).
   */
  private void dropWhatCallersLeft() {
    Batch unsent = null;
    if (state instanceof State.Deciding deciding) {
      unsent = deciding.batch();
    } else if (state instanceof State.Sending sending && !sending.uncertain()) {
      unsent = sending.commit().batch();
    } else if (state instanceof State.InFlight sent
        && !(state instanceof State.Landed)
        && sent.commit().batch().allLeft()) {
      heads.forget();
      state = State.NEEDS_HEADS;
    }
    if (unsent != null && unsent.anyLeft()) {
      state = newBatch(unsent.confirmedThrough);
    }
  }

  private Step obtainHeads(Waiting waiting) {
    if (memory.isStillFull()) {
      return awaitMemory(List.of());
    }
    pacer.batchBegins(waiting.size());
    Change<?> first = waiting.calls().get(0).write().change();
    Optional<Pause> forLease =
        heads.acquire(services.takesAdds() && first.mayAdd(), first.prunes());
    if (forLease.isPresent()) {
      return goTo(state, List.of(), forLease.get());
    }
    List<SharedRead> prerequisites = services.prerequisites().apply(keys);
    boolean asked = heads.obtain(first.creates(), prerequisites);
    for (SharedRead other : prerequisites) {
      if (other.isDue()) {
        return goTo(state, List.of(), new Pause.Event(other.reading(), Pause.FOR_EVER));
      }
    }
    Optional<Pause> forTurn =
        pacer.awaitTurn(waiting.size(), waiting.calls().get(0).write().deadline());
    if (forTurn.isPresent()) {
      heads.forget();
      return goTo(state, List.of(), forTurn.get());
    }
    services.storage().syncClock(pacer.attemptTimeout());
    return goTo(newBatch(asked ? waiting.arrivals() : 0));
  }

  private Step decide(Batch batch, Waiting waiting) {
    long start = now();
    List<Answer<?>> answers = filler.fill(batch, filler.candidates(batch, waiting), lastError);
    if (pacer.hasClaimed()) {
      batch.useClaims();
    }
    if (!batch.needsCommit()) {
      List<Answer<?>> confirmed =
          batch.answers().stream()
              .filter(answer -> answer.call().arrival() <= batch.confirmedThrough)
              .toList();
      answers.addAll(confirmed);
      return confirmed.size() < batch.size()
          ? goTo(new State.Confirming(batch), answers, Pause.NONE)
          : done(answers);
    }
    if (!memory.take(batch.heapBytes())) {
      return awaitMemory(answers);
    }
    Add add = shortcut(batch);
    Optional<Pause> notYet =
        pacer.beforeSending(add != null, waiting.calls().get(0).write().deadline());
    if (notYet.isPresent()) {
      heads.forget();
      return goTo(State.NEEDS_HEADS, answers, notYet.get());
    }
    List<HistoryJob> jobs = new ArrayList<>(services.history().mustFinishFirst());
    for (int i = 0; add == null && i < keys.size(); i++) {
      jobs.addAll(batch.isOverfilled(i, pacer.isContended(i)) ? heads.storeCarried(i) : List.of());
    }
    if (jobs.isEmpty()) {
      return goTo(
          new State.Sending(new SealedCommit(batch, add, start, now()), false),
          answers,
          Pause.NONE);
    }
    CompletableFuture<Void> stored = services.history().await(jobs);
    return goTo(
        new State.AwaitingHistory(batch, stored), answers, new Pause.Event(stored, Pause.FOR_EVER));
  }

  /** Returns the batch as an add, if it can take the shortcut and gains by that (rule 19). */
  private @Nullable Add shortcut(Batch batch) {
    Add add = services.takesAdds() ? batch.toAdd(timing.now(), pacer.addLead()) : null;
    return add != null && pacer.prefersShortcut(add) ? add : null;
  }

  /** Drops the batch and the heads, which are what takes the memory (rule 10). */
  private Step awaitMemory(List<Answer<?>> answers) {
    heads.release();
    lastError = new OverloadedException("too many large commits are under way", null);
    return goTo(State.NEEDS_HEADS, answers, pacer.afterFailure(lastError));
  }

  private Step confirm(Batch batch, Waiting waiting) {
    heads.refresh();
    Head head = heads.list().get(0).head();
    Head base = batch.drafts().get(0).base();
    // Other code can change the state and leave the token alone.
    return head.token().equals(base.token()) && head.state().equals(base.state())
        ? done(batch.answers())
        : goTo(newBatch(waiting.arrivals()));
  }

  private Step resume(State.AwaitingHistory awaiting) {
    if (awaiting.stored().isCompletedExceptionally()) {
      Throwable cause = awaiting.stored().handle((none, failure) -> failure.getCause()).join();
      throw new StoreRejectedException(
          Write.name(keys)
              + ": no more can be written until earlier versions have their items"
              + Timing.because(cause),
          cause);
    }
    return goTo(new State.Deciding(awaiting.batch()));
  }

  private Step send(State.Sending sending, Waiting waiting) {
    SealedCommit commit = sending.commit();
    State.Sending uncertain = new State.Sending(commit, true);
    Add add = commit.add();
    CommitResult result;
    try {
      result =
          add == null
              ? services.store().commit(commit.commits(), pacer.attemptTimeout())
              : services.store().journals().orElseThrow().add(add, pacer.attemptTimeout());
    } catch (Throwable e) {
      // Only a typed error says that the attempt did not land.
      state = e instanceof HeadwayException ? sending : uncertain;
      throw e;
    }
    if (result instanceof CommitResult.Unknown unknown) {
      return retry(uncertain, unknown.cause());
    }
    if (result instanceof CommitResult.TryAgain again) {
      if (!sending.uncertain() && pacer.startsOver(again.cause(), add != null)) {
        heads.forget();
        return retry(State.NEEDS_HEADS, again.cause());
      }
      return retry(sending.uncertain() ? sending : new State.BackingOff(commit), again.cause());
    }
    if (lastError == null) {
      pacer.answered(now() - commit.decidingFrom());
    }
    if (result instanceof CommitResult.Conflict conflict) {
      return goTo(
          new State.CheckingOutcome(
              commit,
              sending.uncertain() || conflict.resent(),
              new HashMap<>(conflict.current()),
              waiting.arrivals(),
              0));
    }
    if (add != null) {
      Head head = ((CommitResult.Added) result).head();
      return added(
          commit, head, AddSearch.of(add).in(head, services.store(), pacer.attemptTimeout()));
    }
    return landed(commit, Map.of());
  }

  private Step checkOutcome(State.CheckingOutcome checking, Waiting waiting) {
    SealedCommit commit = checking.commit();
    OutcomeCheck.Outcome outcome =
        new OutcomeCheck(services.store(), services.owners())
            .of(checking, pacer.attemptTimeout())
            .orElse(null);
    if (outcome == null) {
      return retry(
          new State.CheckingOutcome(
              commit, true, checking.found(), checking.confirms(), checking.searches() + 1),
          new StoreUnavailableException(
              "the version whose owner would tell has not appeared", null));
    }
    if (outcome.landed()) {
      return outcome.add() == null
          ? landed(commit, checking.found())
          : added(commit, requireNonNull(checking.found().get(keys.get(0))), outcome.add());
    }
    timing.events().emit(() -> new Event.Conflicted(keys.get(0).type(), commit.batch().size()));
    succeeded();
    heads.lost(checking.found(), commit.add());
    Optional<Pause> beforeClaim = pacer.afterLoss(waiting.calls().get(0).write().deadline());
    if (beforeClaim.isEmpty()) {
      return goTo(newBatch(checking.confirms()));
    }
    heads.forget();
    return goTo(State.NEEDS_HEADS, List.of(), beforeClaim.get());
  }

  /**
   * Takes in a commit that has landed.
   *
   * @param later the heads that were seen after it, if its reply was not
   */
  private Step landed(SealedCommit commit, Map<RecordKey, Head> later) {
    Batch batch = commit.batch();
    noteLanded(commit, batch.answers());
    for (int i = 0; i < keys.size(); i++) {
      DraftCommit draft = batch.drafts().get(i);
      // Unless a transaction has returned, its items may be invisible, and are checked like a
      // rival's.
      heads.landed(
          i,
          commit.commits().get(i),
          batch.isTransaction() ? List.of() : draft.entries(),
          batch.isTransaction() && later.isEmpty() ? draft.entries() : List.of(),
          commit.sealedAt(),
          later.get(draft.key()));
      services.history().prune(draft.key(), draft.base().floor(), draft.pruneBelow());
    }
    return goTo(state);
  }

  /** Takes in an add that has landed, where {@code head} is that of then or later. */
  private Step added(SealedCommit commit, Head head, AddSearch.Found found) {
    noteLanded(commit, commit.batch().answers(found));
    heads.added(requireNonNull(commit.add()), head, commit.sealedAt(), services.trimmer());
    return goTo(state);
  }

  private void noteLanded(SealedCommit commit, List<Answer<?>> answers) {
    state = new State.Landed(commit, answers);
    timing
        .events()
        .emit(
            () ->
                new Event.Committed(
                    keys.get(0).type(),
                    answers.size(),
                    Duration.ofNanos(now() - commit.sealedAt())));
    succeeded();
  }

  /** Ends the calls that an error which will not pass concerns. */
  private Step fail(HeadwayException error, Waiting waiting) {
    if (state instanceof State.Landed landed) {
      // Nothing after the commit turns it into a failure (rule 12).
      heads.forget();
      return done(landed.answers());
    }
    List<Call<?>> calls = waiting.calls();
    boolean uncertain =
        (state instanceof State.Sending sending && sending.uncertain())
            || (state instanceof State.CheckingOutcome checking
                // A refused read hides a commit that was delivered twice. A foreign head shows that
                // none landed.
                && (checking.uncertain() || error instanceof StoreRejectedException));
    Map<Call<?>, Supplier<Ticket>> inDoubt = uncertain ? inDoubt() : Map.of();
    boolean oneMayBeToBlame =
        state instanceof State.Sending && error instanceof InvalidInputException && !uncertain;
    if (state instanceof State.InFlight sent) {
      calls = sent.commit().batch().calls();
    } else if (state instanceof State.Deciding deciding) {
      List<Call<?>> candidates = filler.candidates(deciding.batch(), waiting);
      calls = candidates.isEmpty() ? calls : candidates;
      oneMayBeToBlame = !(error instanceof StoreRejectedException);
    }
    if (oneMayBeToBlame && calls.size() > 1) {
      filler.separate(calls);
      calls = List.of();
    }
    heads.forget();
    state = State.NEEDS_HEADS;
    return new Step(List.of(), calls, error, inDoubt, Pause.NONE);
  }

  private State newBatch(long confirmedThrough) {
    memory.release();
    return new State.Deciding(
        new Batch(heads.list(), services.store().historyMode(), confirmedThrough, timing));
  }

  private Step retry(State again, Throwable cause) {
    lastError = cause;
    timing.events().retried(cause);
    return goTo(again, List.of(), pacer.afterFailure(cause));
  }

  private Step done(List<Answer<?>> answers) {
    succeeded();
    return goTo(State.NEEDS_HEADS, answers, Pause.NONE);
  }

  private void succeeded() {
    lastError = null;
    pacer.succeeded();
  }

  private Step goTo(State next) {
    return goTo(next, List.of(), Pause.NONE);
  }

  private Step goTo(State next, List<Answer<?>> answers, Pause pause) {
    state = next;
    return new Step(answers, List.of(), lastError, inDoubt(), pause);
  }

  private Map<Call<?>, Supplier<Ticket>> inDoubt() {
    return state instanceof State.InFlight sent ? sent.commit().tickets() : Map.of();
  }

  private long now() {
    return timing.scheduler().nanoTime();
  }
}
