package dev.headway.engine.outcome;

import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the request ids that have an answer already. An id is new only if it is neither on the head
 * nor has a marker, by a read begun after that head was obtained: it left the head only once its
 * marker existed (rule 7).
 */
public final class MarkerLookup {
  private MarkerLookup() {}

  /** Returns the markers that the record has for these ids. */
  public static List<Marker> find(
      RecordKey key, Head head, Set<String> ids, VersionStore store, Duration timeout) {
    List<Marker> markers = new ArrayList<>();
    Set<String> unseen = new LinkedHashSet<>(ids);
    for (Marker marker : head.carriedMarkers()) {
      if (unseen.remove(marker.requestId())) {
        markers.add(marker);
      }
    }
    if (head.exists() && !unseen.isEmpty()) {
      markers.addAll(store.markers(key, unseen, timeout));
    }
    return markers;
  }
}
