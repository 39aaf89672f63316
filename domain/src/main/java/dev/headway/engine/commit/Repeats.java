package dev.headway.engine.commit;

import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the request ids that have an answer already. An id is new only if it is neither on the head
 * nor has a marker, by a read begun after that head was obtained: it left the head only once its
 * marker existed.
 */
final class Repeats {
  private Repeats() {}

  /**
   * Returns the markers, one from each record that has it, of those calls' ids that are not new.
   */
  static Map<String, List<Marker>> among(
      List<Call<?>> calls, List<Track> tracks, VersionStore store, Duration timeout) {
    Set<String> ids = new LinkedHashSet<>();
    for (Call<?> call : calls) {
      if (call.write.request() != null) {
        ids.add(call.write.request().id());
      }
    }
    if (ids.isEmpty()) {
      return Map.of();
    }
    Map<String, List<Marker>> found = new HashMap<>();
    for (Track track : tracks) {
      for (Marker marker : find(track.key, track.head(), ids, store, timeout)) {
        found.computeIfAbsent(marker.requestId(), id -> new ArrayList<>()).add(marker);
      }
    }
    return found;
  }

  /** Returns the markers that the record has for these ids. */
  static List<Marker> find(
      RecordKey key, Head head, Set<String> ids, VersionStore store, Duration timeout) {
    List<Marker> markers = new ArrayList<>();
    Set<String> unseen = new LinkedHashSet<>(ids);
    for (Marker marker : head.riding()) {
      if (unseen.remove(marker.requestId())) {
        markers.add(marker);
      }
    }
    if (head.exists() && !unseen.isEmpty()) {
      markers.addAll(store.markers(key, unseen, timeout));
    }
    return markers;
  }

  /** Returns whether one of the markers was found on a head, and not by a read of its own. */
  static boolean restsOnHead(List<Marker> markers, List<Track> tracks) {
    return tracks.stream().anyMatch(track -> !Collections.disjoint(track.head().riding(), markers));
  }

  /** Returns the first of the calls, as many as one read of markers covers. */
  static List<Call<?>> readable(List<Call<?>> calls) {
    int withId = 0;
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).write.request() != null && ++withId > VersionStore.READ_BATCH) {
        return calls.subList(0, i);
      }
    }
    return calls;
  }
}
