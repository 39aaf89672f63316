package dev.headway.engine.maintenance;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import java.util.List;

/** How one kind of head is compared with what its indexes should show, and put right. */
public interface IndexCheck {
  /** Returns whether the head needs a repair. It counts what it reads in {@code rate}. */
  boolean isStale(RecordKey key, Head head, ReadRate rate);

  /** Puts the head right. */
  void repair(RecordKey key);

  /**
   * Checks every head of the type. A repair first makes the declared indexes required, so that a
   * process which starts during it cannot undo it.
   */
  default ScanReport scan(IndexedType type, ScanOptions options, boolean repair) {
    if (repair) {
      type.require();
    }
    return new Scan(type.engine(), type.kind(), type.type(), repair ? "repair" : "verify", options)
        .run(
            (key, head, rate) -> {
              if (!isStale(key, head, rate)) {
                return List.of();
              }
              if (repair) {
                repair(key);
              }
              return List.of(
                  new Finding(
                      key.id(),
                      Finding.Problem.STALE_INDEX_KEYS,
                      "its index keys are not the declared ones",
                      repair));
            });
  }
}
