package dev.headway.inmemory;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredVersion;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Everything stored for one record. Its monitor guards changes to the head; reads take no lock. */
final class RecordItems {
  volatile Head head = Head.NONE;
  final NavigableMap<Long, StoredVersion> versions = new ConcurrentSkipListMap<>();
  final NavigableMap<String, Marker> markers = new ConcurrentSkipListMap<>();
  final ConcurrentNavigableMap<Long, StoredMessage> messages = new ConcurrentSkipListMap<>();

  /** Those of a conversation and of its artifacts. */
  final Map<ItemId.OfPart, byte[]> parts = new ConcurrentHashMap<>();

  final ConcurrentNavigableMap<StoredReport.Place, StoredReport> reports =
      new ConcurrentSkipListMap<>();

  void put(Entry entry) {
    if (entry instanceof StoredVersion version) {
      versions.put(version.number(), version);
    } else if (entry instanceof Marker marker) {
      markers.put(marker.requestId(), marker);
    } else if (entry instanceof StoredMessage message) {
      StoredMessage there = messages.putIfAbsent(message.number(), message);
      if (there != null && message.isNotOwnedBy(there.commitId())) {
        throw new LayoutMismatchException(
            message.key()
                + ": another commit's item is where message "
                + message.number()
                + " belongs",
            null);
      }
    }
  }

  /** Returns what is stored in an entry's place. */
  @Nullable Entry stored(Entry entry) {
    if (entry instanceof StoredMessage message) {
      return messages.get(message.number());
    }
    return entry instanceof Marker marker
        ? markers.get(marker.requestId())
        : versions.get(entry.version());
  }

  /** Removes any item but a report. */
  void remove(ItemId id) {
    if (id instanceof ItemId.OfVersion version) {
      versions.remove(version.number());
    } else if (id instanceof ItemId.OfMarker marker) {
      markers.remove(marker.requestId());

    } else if (id instanceof ItemId.OfMessage message) {
      messages.remove(message.number());
    } else if (id instanceof ItemId.OfPart part) {
      parts.remove(part);
    }
  }

  /** Returns whether it has no head, version, report or message. */
  boolean isEmpty() {
    return !head.exists() && versions.isEmpty() && reports.isEmpty() && messages.isEmpty();
  }
}
