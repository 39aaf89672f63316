package dev.headway.inmemory;

import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredVersion;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Everything stored for one record. Its monitor guards changes to the head; reads take no lock. */
final class RecordItems {
  volatile Head head = Head.NONE;
  final NavigableMap<Long, StoredVersion> versions = new ConcurrentSkipListMap<>();
  final NavigableMap<String, Marker> markers = new ConcurrentSkipListMap<>();
  final NavigableMap<Long, StoredMessage> messages = new ConcurrentSkipListMap<>();
  final ConcurrentNavigableMap<StoredReport.Place, StoredReport> reports =
      new ConcurrentSkipListMap<>();

  void put(Entry entry) {
    if (entry instanceof StoredVersion version) {
      versions.put(version.number(), version);
    } else if (entry instanceof Marker marker) {
      markers.put(marker.requestId(), marker);
    }
  }

  void remove(ItemId id) {
    if (id instanceof ItemId.OfVersion version) {
      versions.remove(version.number());
    } else if (id instanceof ItemId.OfMarker marker) {
      markers.remove(marker.requestId());
    } else if (id instanceof ItemId.OfReport report) {
      reports.remove(report.place());
    }
  }

  /** Returns whether it has no head, version, report or message. */
  boolean isEmpty() {
    return !head.exists() && versions.isEmpty() && reports.isEmpty() && messages.isEmpty();
  }
}
