package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.records.Bounds;
import dev.headway.records.Fate;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.math.BigDecimal;
import java.util.List;

/**
 * Adds to one decimal whose history is pruned, so that only the numbers that callers are told can
 * be checked.
 */
final class Hits {
  static final BigDecimal ONE = new BigDecimal("1.00");

  private Hits() {}

  static void define(Operation operation, WriteOptions options) {
    operation.call =
        (node, attempt) ->
            told(
                operation,
                ((Outcome.Written<BigDecimal, OutOfBounds>)
                        node.hits.add(
                            Workload.SINGLE,
                            node.hits.counter("value", Bounds.none()).by(ONE),
                            options))
                    .version());
    operation.settle =
        (node, ticket) -> {
          Fate<Version<BigDecimal>> fate = node.hits.settle(ticket);
          if (fate instanceof Fate.Applied<Version<BigDecimal>> applied) {
            told(operation, applied.result());
          }
          return fate;
        };
  }

  /**
   * Each add that is known to be applied has a number of its own, and only those that stay unknown
   * explain the rest.
   */
  static void check(Node node, List<Operation> operations, Tally tally) {
    List<Operation> hits =
        operations.stream().filter(operation -> operation.kind.equals("hit")).toList();
    long unknown =
        hits.stream()
            .filter(
                hit ->
                    hit.attempts.stream()
                            .filter(attempt -> attempt.told == Operation.Told.UNKNOWN)
                            .filter(attempt -> World.settle(node, hit, attempt, tally).isEmpty())
                            .count()
                        > 0)
            .count();
    List<Long> numbers = hits.stream().flatMap(hit -> hit.numbers.stream()).toList();
    Version<BigDecimal> last = node.hits.get(Workload.SINGLE).orElseThrow();

    assertThat(hits).allMatch(hit -> hit.numbers.size() < 2);
    assertThat(numbers)
        .doesNotHaveDuplicates()
        .allMatch(number -> number > 1 && number <= last.number());
    assertThat(last.number() - 1).isBetween((long) numbers.size(), numbers.size() + unknown);
    assertThat(node.hits.history(Workload.SINGLE).stream())
        .isNotEmpty()
        .allMatch(Hits::fitsItsNumber);
    assertThat(node.hits.mend(Workload.SINGLE)).allMatch(Finding::mended);
    assertThat(node.hits.audit(Workload.SINGLE)).isEmpty();
  }

  private static void told(Operation operation, Version<BigDecimal> version) {
    assertThat(version.status() == Version.Status.PRUNED || fitsItsNumber(version))
        .as("%s fits its number", version)
        .isTrue();
    operation.numbers.add(version.number());
  }

  private static boolean fitsItsNumber(Version<BigDecimal> version) {
    return version.state().toString().equals(version.number() + ".00");
  }
}
