package dev.headway.checks;

import java.util.List;
import java.util.Optional;

/**
 * What one run of a scan has come to, so far or in the end.
 *
 * @param items about how many of the table's items it has passed, of any type
 * @param records how many it has checked or listed
 * @param found how many findings it has made
 * @param mended how many of those it has put right
 * @param findings the first 1,000 of them
 * @param cursor where a later run can go on; empty once the whole table has been seen
 */
public record ScanReport(
    long items,
    long records,
    long found,
    long mended,
    List<Finding> findings,
    Optional<String> cursor) {
  /** Copies the findings. */
  public ScanReport {
    findings = List.copyOf(findings);
  }
}
