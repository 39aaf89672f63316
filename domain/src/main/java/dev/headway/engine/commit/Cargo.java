package dev.headway.engine.commit;

import dev.headway.engine.backlog.Shipment;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Knows which of the entries on a record's head have items, and so may be dropped from it. */
final class Cargo {
  private Map<Object, Shipment> shipments = Map.of();

  /** Returns those of a head's entries that are not known to have items. */
  <E extends Entry> List<E> unstored(List<E> entries) {
    List<E> unstored = new ArrayList<>();
    for (E entry : entries) {
      Shipment shipment = shipments.get(entry.name());
      if (shipment == null || !shipment.isStored()) {
        unstored.add(entry);
      }
    }
    return unstored;
  }

  /**
   * Sees to it that everything on {@code head} is on its way, and forgets the rest.
   *
   * @param own the entries that this writer has just committed
   * @param ownShipment where those are
   * @param ship starts on the entries that other writers left
   */
  void load(
      Head head, List<Entry> own, Shipment ownShipment, Function<List<Entry>, Shipment> ship) {
    Map<Object, Shipment> next = new LinkedHashMap<>();
    own.forEach(entry -> next.put(entry.name(), ownShipment));
    List<Entry> inherited = new ArrayList<>();
    for (List<? extends Entry> entries : List.of(head.carried(), head.riding())) {
      for (Entry entry : entries) {
        if (next.computeIfAbsent(entry.name(), shipments::get) == null) {
          inherited.add(entry);
        }
      }
    }
    Shipment shipment = ship.apply(inherited);
    inherited.forEach(entry -> next.put(entry.name(), shipment));
    shipments = next;
  }

  /** Forgets which entries have items. */
  void clear() {
    shipments = Map.of();
  }

  /** Returns the shipments of what is on the head. */
  List<Shipment> shipments() {
    return shipments.values().stream().distinct().toList();
  }
}
