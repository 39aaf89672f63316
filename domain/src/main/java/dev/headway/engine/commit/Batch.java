package dev.headway.engine.commit;

import dev.headway.engine.time.Timing;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.port.Commit;
import dev.headway.port.HistoryMode;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls folded, in order, into one commit on given heads. Only its lane's task touches it. */
final class Batch {

  /** A transaction is billed even when it fails, and a partition has 1,000 write units a second. */
  private static final long MAX_TRANSACTION_BYTES = 200 * 1024;

  private static final int MAX_CARRIED_ENTRIES = 1000;
  private static final long MAX_CARRIED_BYTES = 2 << 20;

  /** A call with its verdict, and with what that does to each record. */
  record Folded<R>(Call<R> call, Supplier<R> answer, List<Marker> results) {
    boolean applies() {
      return results.stream().anyMatch(result -> result.answer() == Marker.Answer.APPLIED);
    }
  }

  private final List<Draft> drafts = new ArrayList<>();
  private final List<Folded<?>> folded = new ArrayList<>();
  private final boolean mayCarry;
  private final boolean conversation;
  private int entries;
  private long bytes;
  private boolean full;

  Batch(List<Track> tracks, HistoryMode mode, Timing timing) {
    String commitId = timing.chance().commitId();
    tracks.forEach(track -> drafts.add(new Draft(track, commitId)));
    mayCarry = mode == HistoryMode.AFTER_UPDATE && tracks.size() == 1;
    conversation = tracks.get(0).key.kind() == RecordKey.Kind.CONVERSATION;
  }

  List<Draft> drafts() {
    return drafts;
  }

  List<Folded<?>> folded() {
    return folded;
  }

  /** Returns whether the head carries the new entries, which are otherwise in the commit. */
  boolean carries() {
    return mayCarry && !drafts.get(0).hasMessages();
  }

  /** Returns how many more calls are worth looking at. */
  int vacancies() {
    return full ? 0 : maxEntries() - Math.max(entries, folded.size());
  }

  /**
   * Runs the call's change and adds its verdict, unless that does not fit and must wait its turn.
   */
  <R> boolean fold(Call<R> call) {
    Request request = call.write.request();
    List<Marker> earlier = markers(request);
    if (request != null && !earlier.isEmpty()) {
      foldRepeat(call, request, earlier);
      return true;
    }
    Verdict<R> verdict;
    try {
      verdict = call.write.change().decide(drafts);
    } catch (HeadwayException e) {
      verdict = Verdict.failure(e);
    } catch (Error e) {
      verdict =
          Verdict.failure(
              new FunctionFailedException(call.subject() + ": the codec threw " + e, e));
    }
    if (!Thread.currentThread().equals(call.caller)) {
      // A function that sets the flag must not abort the request that others' writes are in.
      Thread.interrupted();
    }
    List<Effect> effects = verdict.effects();
    List<Marker> results = new ArrayList<>(effects.size());
    int moreEntries = request == null ? 0 : effects.size();
    long moreBytes = 0;
    boolean fits = true;
    for (int i = 0; i < effects.size(); i++) {
      Marker result = drafts.get(i).result(effects.get(i), request);
      results.add(result);
      moreEntries += Long.signum(effects.get(i).itemBytes());
      moreBytes += effects.get(i).itemBytes();
      fits &=
          folded.isEmpty()
              || drafts.get(i).fits(effects.get(i), request == null ? null : result, mayCarry);
    }
    long maxBytes = mayBeTransaction() ? MAX_TRANSACTION_BYTES : MAX_CARRIED_BYTES;
    if (entries > 0
        && !(fits && entries + moreEntries <= maxEntries() && bytes + moreBytes <= maxBytes)) {
      full = true;
      return false;
    }
    for (int i = 0; i < effects.size(); i++) {
      drafts.get(i).add(effects.get(i), request == null ? null : results.get(i));
    }
    entries += moreEntries;
    bytes += moreBytes;
    folded.add(new Folded<>(call, verdict.answer(), results));
    return true;
  }

  /** Adds a call whose request id has these markers already. */
  <R> void foldRepeat(Call<R> call, Request request, List<Marker> markers) {
    folded.add(new Folded<>(call, call.repeat(request, markers), List.of()));
  }

  /** Returns whether it takes a commit, and not just a read, to make the verdicts stand. */
  boolean needsCommit() {
    return drafts.size() > 1 || drafts.get(0).writes();
  }

  /** Returns whether a caller has left, on whose verdict the later ones may rest. */
  boolean spoiled() {
    return folded.stream().anyMatch(each -> each.call.ended);
  }

  boolean abandoned() {
    return folded.stream().allMatch(each -> each.call.ended);
  }

  List<Commit> seal() {
    return drafts.stream().map(draft -> draft.seal(carries())).toList();
  }

  /** Returns whether the commit would apply the call, or give its request id an answer. */
  boolean decides(Folded<?> call) {
    return call.applies() || !markers(call.call.write.request()).isEmpty();
  }

  /** Under a request id the markers decide, so a commit that adds no version has a ticket too. */
  Ticket ticket(Folded<?> call) {
    Draft first = drafts.get(0);
    Request request = call.call.write.request();
    Witness witness =
        drafts.stream()
            .flatMap(draft -> draft.witness().stream())
            .findFirst()
            .orElseGet(() -> new Witness(first.key(), first.commitNumber(), first.commitId(), 0));
    return new Ticket(witness, request == null ? call.results : markers(request), request);
  }

  /** Returns the markers that this commit gives the request id. */
  private List<Marker> markers(@Nullable Request request) {
    return request == null
        ? List.of()
        : drafts.stream()
            .map(draft -> draft.marker(request.id()))
            .filter(Objects::nonNull)
            .toList();
  }

  private int maxEntries() {
    int receipt = conversation ? 1 : 0;
    return mayBeTransaction()
        ? Write.MAX_TRANSACTION_ITEMS - drafts.size() - receipt
        : MAX_CARRIED_ENTRIES;
  }

  private boolean mayBeTransaction() {
    return !mayCarry || conversation;
  }
}
