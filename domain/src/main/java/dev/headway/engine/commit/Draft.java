package dev.headway.engine.commit;

import dev.headway.port.Commit;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.Marker;
import dev.headway.port.MessageWrite;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One record as the writes folded so far would leave it. Changes read it; the batch adds to it. */
public final class Draft {
  private final Track track;
  private final Head base;
  private final String commitId;
  private final Hold hold = new Hold();
  private final List<StoredVersion> versions = new ArrayList<>();
  private final Map<String, Marker> markers = new LinkedHashMap<>();
  private final Map<Long, MessageWrite> messages = new LinkedHashMap<>();
  private @Nullable StoredVersion newest;
  private List<IndexEntry> indexed;
  private long floor;
  private Head.Expiring expiring;
  private @Nullable Instant activity;
  private boolean changed;
  private boolean erased;

  Draft(Track track, String commitId) {
    this.track = track;
    this.base = track.head();
    this.commitId = commitId;
    this.newest = base.newest();
    this.indexed = base.indexed();
    this.floor = base.floor();
    this.expiring = base.expiring();
  }

  /** Returns the record's key. */
  public RecordKey key() {
    return track.key;
  }

  /** Returns the id of the commit that this is for. */
  public String commitId() {
    return commitId;
  }

  /** Returns the newest version, which may be an earlier write's in the same commit. */
  public @Nullable StoredVersion current() {
    return newest;
  }

  /** Returns the newest version, if the record exists. */
  public @Nullable StoredVersion live() {
    return newest != null && newest.life() == StoredVersion.Life.LIVE ? newest : null;
  }

  /** Returns the newest version's number, or 0. */
  public long latest() {
    return newest == null ? 0 : newest.number();
  }

  /** Returns the number that a conversation's steps have in this commit. */
  public long commitNumber() {
    return base.latest() + 1;
  }

  /** Returns the lowest version that may be shown. */
  public long floor() {
    return floor;
  }

  /** Returns the head's index keys. */
  public List<IndexEntry> indexed() {
    return indexed;
  }

  /** Returns that message, if an earlier write in this commit posted or edited it. */
  public Optional<StoredMessage> message(long number) {
    return Optional.ofNullable(messages.get(number)).map(MessageWrite::message);
  }

  Head base() {
    return base;
  }

  /** Returns the marker that an earlier write in this commit gave the request id. */
  @Nullable Marker marker(String requestId) {
    return markers.get(requestId);
  }

  /** Returns what {@code effect} would do, as the marker of {@code request}. */
  Marker result(Effect effect, @Nullable Request request) {
    Marker.Answer answer = Marker.Answer.UNCHANGED;
    long version = latest();
    Attributes reason = Attributes.EMPTY;
    if (effect instanceof Effect.Write write) {
      answer = Marker.Answer.APPLIED;
      version = write.version().number();
    } else if (effect instanceof Effect.Step step) {
      answer = Marker.Answer.APPLIED;
      version = step.message() == null ? 0 : step.message().number();
    } else if (effect instanceof Effect.Refuse refuse) {
      answer = Marker.Answer.REFUSED;
      reason = refuse.reason();
    }
    Marker result = new Marker(key(), "", "", answer, version, commitId, reason);
    return request == null ? result : request.answeredBy(result);
  }

  /** Returns whether the head has room for one more effect beside what this commit put on it. */
  boolean fits(Effect effect, @Nullable Marker marker, boolean carries) {
    StoredVersion version = effect instanceof Effect.Write write ? write.version() : null;
    return hold.fits(version, marker, version == null ? state() : version.state(), carries);
  }

  void add(Effect effect, @Nullable Marker marker) {
    if (effect instanceof Effect.Write write) {
      add(write);
    } else if (effect instanceof Effect.Step step) {
      add(step);
    } else if (effect instanceof Effect.Replace replace) {
      newest = replace.newest();
      indexed = replace.indexed();
    }
    if (marker != null) {
      markers.put(marker.requestId(), marker);
      hold.add(marker);
    }
    changed |=
        marker != null || !(effect instanceof Effect.Keep || effect instanceof Effect.Refuse);
  }

  /** Returns whether anything here needs a write. */
  boolean writes() {
    return changed;
  }

  /** Returns whether the commit stores messages, which no head carries. */
  boolean hasMessages() {
    return !messages.isEmpty();
  }

  /** Returns the first version that this commit adds, if it adds one. */
  Optional<Witness> witness() {
    if (newest == null || (versions.isEmpty() && !stepped())) {
      return Optional.empty();
    }
    return Optional.of(
        new Witness(
            key(),
            stepped() ? commitNumber() : versions.get(0).number(),
            commitId,
            stepped() ? new Summary(base.state()).messages() + 1 : 0));
  }

  /** Returns the entries that this commit adds. */
  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>(added());
    entries.addAll(markers.values());
    return entries;
  }

  /** Returns whether the commit should wait for the items of earlier commits' entries. */
  boolean overloaded(boolean carries) {
    return changed
        && hold.overloadedBy(
            older(),
            track.cargo.unstored(base.riding()),
            state(),
            carries,
            track.rivalry.contending());
  }

  /** Returns the commit. If the head {@code carries} the new entries, none comes with it. */
  Commit seal(boolean carries) {
    if (!changed) {
      return new Commit(key(), base, base, List.of());
    }
    List<StoredVersion> carried = older();
    if (carries) {
      carried.addAll(added());
    }
    // Ids ride in both modes, because a transaction's marker may become visible after its head.
    List<Marker> riding = track.cargo.unstored(base.riding());
    if (erased) {
      riding.replaceAll(Marker::scrubbed);
    }
    riding.addAll(markers.values());
    Head.Token token = new Head.Token(latest(), commitId, base.token().turn());
    Head next = new Head(token, newest, floor, expiring, indexed, carried, riding, base.foreign());
    return new Commit(
        key(),
        base,
        next,
        carries ? List.of() : entries(),
        List.copyOf(messages.values()),
        activity);
  }

  private void add(Effect.Write write) {
    StoredVersion version = write.version();
    newest = version;
    versions.add(version);
    hold.add(version);
    indexed = write.indexed();
    floor = Math.max(floor, write.floor());
    expiring = expiring.after(version);
    if (version.life() == StoredVersion.Life.ERASED) {
      erased = true;
      markers.replaceAll((id, marker) -> marker.scrubbed());
    }
  }

  private void add(Effect.Step step) {
    Instant at = step.activity();
    if (at != null && (activity == null || at.isAfter(activity))) {
      activity = at;
    }
    Summary summary = at == null ? step.summary() : step.summary().advancedTo(at);
    if (step.erases()) {
      activity = null;
      floor = commitNumber() + 1;
    }
    newest =
        new StoredVersion(
            key(),
            commitNumber(),
            summary.lastActivity().orElse(Instant.EPOCH),
            commitId,
            summary.state(),
            floor > 1 ? StoredVersion.Life.ERASED : StoredVersion.Life.LIVE,
            Attributes.EMPTY,
            0);
    StoredMessage message = step.message();
    if (message != null) {
      messages.merge(
          message.number(),
          new MessageWrite(message, message.revision() - 1),
          (earlier, later) -> new MessageWrite(message, earlier.replaces()));
    }
  }

  private boolean stepped() {
    return key().kind() == RecordKey.Kind.CONVERSATION && latest() > base.latest();
  }

  /** Returns the new versions that are to be kept. A step that posts nothing leaves a receipt. */
  private List<StoredVersion> added() {
    if (newest != null && stepped()) {
      boolean posts = messages.values().stream().anyMatch(write -> write.replaces() == 0);
      return posts || latest() < floor ? List.of() : List.of(newest.withState(Attributes.EMPTY));
    }
    return floor == base.floor()
        ? versions
        : versions.stream().filter(version -> version.number() >= floor).toList();
  }

  /** Returns the versions of earlier commits that the head must go on carrying. */
  private List<StoredVersion> older() {
    List<StoredVersion> older = track.cargo.unstored(base.carried());
    older.removeIf(version -> version.number() < floor);
    if (newest != null && key().kind() == RecordKey.Kind.RECORD && !newest.commitId().isEmpty()) {
      // A time that has been put right on the head holds for those before it too.
      Instant limit = newest.time();
      older.replaceAll(version -> version.notAfter(limit));
    }
    return older;
  }

  private Attributes state() {
    return newest == null ? Attributes.EMPTY : newest.state();
  }
}
