package dev.headway.engine.commit;

import dev.headway.engine.heads.CachedHead;
import dev.headway.engine.heads.CarriedEntries;
import dev.headway.engine.heads.CarrySpace;
import dev.headway.engine.outcome.AddSearch;
import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.outcome.Ticket;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Answer;
import dev.headway.engine.write.Call;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Shortcut;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Waiting;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.port.Add;
import dev.headway.port.Commit;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.Marker;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls whose verdicts go into one commit, in order, each decided on what the ones before it leave.
 */
final class Batch {
  /** A transaction is billed even when it fails, and a partition has 1,000 write units a second. */
  private static final long MAX_TRANSACTION_BYTES = 200 * 1024;

  private static final long MAX_CARRIED_BYTES = 2 << 20;

  /** A call's answer, and what its verdict does to each record. */
  private record Member(Answer<?> answer, List<Result> results) {
    Call<?> call() {
      return answer.call();
    }
  }

  /**
   * The calls up to this arrival began before the request that showed the heads was sent (rule 5).
   */
  final long confirmedThrough;

  private final List<CachedHead> heads;
  private final List<DraftCommit> drafts = new ArrayList<>();
  private final List<CarrySpace> spaces = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private final AddPlan adds = new AddPlan();
  private boolean transaction;
  private int items;
  private long bytes;
  private boolean full;

  Batch(List<CachedHead> heads, HistoryMode mode, long confirmedThrough, Timing timing) {
    this.heads = heads;
    this.confirmedThrough = confirmedThrough;

    this.transaction = mode == HistoryMode.TRANSACTION || heads.size() > 1;
    String commitId = timing.random().commitId();
    for (CachedHead cached : heads) {
      drafts.add(new DraftCommit(cached.key(), cached.head(), commitId));
      spaces.add(new CarrySpace(cached.key()));
    }
  }

  List<DraftCommit> drafts() {
    return drafts;
  }

  List<Call<?>> calls() {
    return members.stream().<Call<?>>map(Member::call).toList();
  }

  List<Answer<?>> answers() {
    return members.stream().<Answer<?>>map(Member::answer).toList();
  }

  int size() {
    return members.size();
  }

  /** Returns the place of its last call in the queue; 0 if it has none. */
  long lastArrival() {
    return members.isEmpty() ? 0 : members.get(members.size() - 1).call().arrival();
  }

  /**
   * Returns whether the new entries' items come with the commit, and are not left to the
   * background.
   */
  boolean isTransaction() {
    return transaction;
  }

  /** Returns about how much of the heap its heads and new items take. */
  long heapBytes() {
    long sum = bytes;
    for (DraftCommit draft : drafts) {
      sum += draft.base().state().footprint();
    }
    return sum;
  }

  /** Returns how many more calls are worth looking at. */
  int room() {
    return full ? 0 : maxItems(transaction, false) - Math.max(items, members.size());
  }

  /**
   * Runs the call's change and adds its verdict. Returns false if that does not fit, and must wait
   * for the next commit.
   */
  <R> boolean add(Call<R> call) {
    if (full) {
      return false;
    }
    RequestId request = call.write().request();
    List<Marker> earlier = markers(request);
    if (request != null && !earlier.isEmpty()) {
      addReplay(call.replay(request, earlier));
      return true;
    }
    Verdict<R> verdict = decide(call);
    List<Effect> effects = verdict.effects();
    List<Result> results = new ArrayList<>(effects.size());
    List<@Nullable Marker> markers = new ArrayList<>(effects.size());
    for (int i = 0; i < effects.size(); i++) {
      DraftCommit draft = drafts.get(i);
      Effect effect = effects.get(i);
      results.add(new Result(draft.key(), effect.answer(), effect.number(draft), draft.commitId()));
      markers.add(request == null ? null : request.answeredBy(results.get(i), effect.reason()));
    }
    if (!reserve(effects, markers)) {
      full = true;
      return false;
    }
    for (int i = 0; i < effects.size(); i++) {
      effects.get(i).applyTo(drafts.get(i));
      full |= effects.get(i).endsCommit();
      Marker marker = markers.get(i);
      spaces.get(i).add(effects.get(i).version(), marker, effects.get(i).otherEntries());
      if (marker != null) {
        drafts.get(i).addMarker(marker);
      }
    }
    members.add(new Member(new Answer<>(call, verdict.answer()), results));
    Shortcut shortcut = effects.size() == 1 ? effects.get(0).shortcut() : null;
    if (shortcut != null) {
      adds.add(shortcut, request);
    }
    return true;
  }

  /** Adds the answer to a repeated request id, which stands only once the heads are confirmed. */
  void addReplay(Answer<?> answer) {
    members.add(new Member(answer, List.of()));
  }

  /**
   * Returns whether it takes a commit, and not just a read, to make the verdicts stand (rules 5 and
   * 15).
   */
  boolean needsCommit() {
    return !members.isEmpty() && (drafts.size() > 1 || drafts.get(0).writes());
  }

  /**
   * Makes it write the heads that show this loop's claim, even if nothing changes, since others
   * wait until it does.
   */
  void useClaims() {
    drafts.stream().filter(draft -> draft.base().awaitsClaimer()).forEach(DraftCommit::forceWrite);
  }

  /** Returns whether a caller has left, on whose verdict the later ones may rest (rule 8). */
  boolean anyLeft() {
    return members.stream().anyMatch(member -> member.call().hasEnded());
  }

  boolean allLeft() {
    return members.stream().allMatch(member -> member.call().hasEnded());
  }

  /** Returns whether a record's head has no room for what it carries from earlier commits. */
  boolean isOverfilled(int record, boolean contended) {
    DraftCommit draft = drafts.get(record);
    CarriedEntries carried = heads.get(record).carried();
    return draft.writes()
        && spaces
            .get(record)
            .isOverfilledBy(
                draft.kept(carried.unstored(draft.base().entries())),
                state(draft),
                !transaction,
                contended);
  }

  /**
   * Returns the batch as one entry for the journal; null unless it is all adds that can take the
   * shortcut. See {@link AddPlan#toAdd}.
   */
  @Nullable Add toAdd(Instant now, long lead) {
    return transaction || adds.size() < members.size()
        ? null
        : adds.toAdd(drafts.get(0), now, lead);
  }

  /** Returns the answers once that entry has landed. */
  List<Answer<?>> answers(AddSearch.Found found) {
    return IntStream.range(0, members.size())
        .<Answer<?>>mapToObj(
            place -> members.get(place).call().added(found.number() + place, found.version(place)))
        .toList();
  }

  List<Commit> commits() {
    List<Commit> commits = new ArrayList<>(drafts.size());
    for (int i = 0; i < drafts.size(); i++) {
      CarriedEntries carried = heads.get(i).carried();
      Head base = drafts.get(i).base();
      commits.add(drafts.get(i).toCommit(carried.unstored(base.entries()), !transaction));
    }
    return commits;
  }

  /**
   * Returns the tickets of the calls that the commit would apply, or whose request ids it would
   * answer.
   *
   * @param add the batch as it is sent, if it takes the shortcut
   */
  Map<Call<?>, Supplier<Ticket>> tickets(@Nullable Add add) {
    Map<Call<?>, Supplier<Ticket>> tickets = new HashMap<>();
    for (Member member : members) {
      RequestId request = member.call().write().request();
      List<Result> results =
          request == null ? member.results : markers(request).stream().map(Result::of).toList();
      if (results.stream()
          .anyMatch(result -> request != null || result.answer() == Marker.Answer.APPLIED)) {
        tickets.put(
            member.call(),
            () -> new Ticket(deciding(), results, request, add == null ? null : AddSearch.of(add)));
      }
    }
    return tickets;
  }

  /** Whatever users' code throws fails its own call alone (rule 9). */
  private <R> Verdict<R> decide(Call<R> call) {
    try {
      return call.context()
          .call(() -> call.write().change().decide(Collections.unmodifiableList(drafts)));
    } catch (HeadwayException e) {
      return Verdict.failure(e);
    } catch (Throwable e) {
      return Verdict.failure(
          new FunctionFailedException(
              call.subject()
                  + ": the codec or an index's function failed with "
                  + e
                  + "; nothing was written",
              e));
    } finally {
      // A function that sets the flag must not abort the request that others' writes are in.
      Thread.interrupted();
    }
  }

  /** Counts these in, if the commit and the heads have room. The first items always fit. */
  private boolean reserve(List<Effect> effects, List<@Nullable Marker> markers) {
    boolean attaches = effects.stream().anyMatch(Effect::needsTransaction);
    boolean together = transaction || attaches;
    int moreItems = 0;
    long moreBytes = 0;
    boolean fits = true;
    for (int i = 0; i < effects.size(); i++) {
      Effect effect = effects.get(i);
      StoredVersion version = effect.version();
      moreItems +=
          (version == null ? 0 : 1)
              + effect.otherEntries().size()
              + (markers.get(i) == null ? 0 : 1);
      moreBytes += effect.itemBytes();
      fits &=
          spaces
              .get(i)
              .fits(
                  version,
                  markers.get(i),
                  effect.otherEntries(),
                  version == null ? state(drafts.get(i)) : version.state(),
                  !together);
    }
    if (items > 0
        && !(fits
            && items + moreItems <= maxItems(together, attaches)
            && bytes + moreBytes <= (together ? MAX_TRANSACTION_BYTES : MAX_CARRIED_BYTES))) {
      return false;
    }
    transaction = together;
    items += moreItems;
    bytes += moreBytes;
    return true;
  }

  /** An attachment may add an item of its own. */
  private int maxItems(boolean together, boolean attaches) {
    int spare = attaches || drafts.get(0).attachment() != null ? 1 : 0;
    return together ? Sizes.MAX_TRANSACTION_ITEMS - drafts.size() - spare : Waiting.MAX_CALLS;
  }

  /** Under a request id the markers decide, so a commit that adds no version has a ticket too. */
  private DecidingVersion deciding() {
    DraftCommit first = drafts.get(0);
    return drafts.stream()
        .map(DraftCommit::deciding)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(
            () -> new DecidingVersion(first.key(), first.base().latest() + 1, first.commitId(), 0));
  }

  /** Returns the markers that this commit gives the request id. */
  private List<Marker> markers(@Nullable RequestId request) {
    return request == null
        ? List.of()
        : drafts.stream()
            .map(draft -> draft.marker(request.id()))
            .filter(Objects::nonNull)
            .toList();
  }

  private static Attributes state(Draft draft) {
    StoredVersion newest = draft.current();
    return newest == null ? Attributes.EMPTY : newest.state();
  }
}
