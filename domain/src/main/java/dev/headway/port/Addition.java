package dev.headway.port;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One entry of a head's {@link Journal}: adds that are applied together, each as a version of its
 * own.
 *
 * @param commitId the owner of its versions: 12 bytes in URL-safe Base64
 * @param time when it was sent, in whole milliseconds
 * @param parts the adds, in order; at least one
 */
public record Addition(String commitId, Instant time, List<Part> parts) {
  /** The kind of call that an add's request id is recorded for. */
  public static final String OPERATION = "add";

  /**
   * One add.
   *
   * @param amounts the number to add to each of these attributes of the state
   * @param note its version's
   * @param retention its writer's
   * @param requestId empty if it has none
   * @param fingerprint as in a {@link Marker}
   */
  public record Part(
      Attributes amounts,
      Attributes note,
      Retention retention,
      String requestId,
      String fingerprint) {
    /**
     * Returns the state with the amounts added. What other code has made no number stays as it is.
     */
    public Attributes addTo(Attributes state) {
      Attributes sum = state;
      for (int i = 0; i < amounts.size(); i++) {
        if (state.get(amounts.name(i)) instanceof Value.Num number) {
          sum =
              sum.with(
                  amounts.name(i),
                  new Value.Num(number.value().add(((Value.Num) amounts.value(i)).value())));
        }
      }
      return sum;
    }
  }

  /** Copies the list. */
  public Addition {
    parts = List.copyOf(parts);
  }

  /** Returns the sum of those entries' amounts for each attribute. */
  public static Map<String, BigDecimal> totals(List<Addition> additions) {
    Map<String, BigDecimal> totals = new TreeMap<>();
    for (Addition addition : additions) {
      for (Part part : addition.parts) {
        part.amounts.forEach(
            (name, amount) -> totals.merge(name, ((Value.Num) amount).value(), BigDecimal::add));
      }
    }
    return totals;
  }

  /** Returns the request ids of the adds that have one, in order. */
  public List<String> requestIds() {
    return parts.stream().map(Part::requestId).filter(id -> !id.isEmpty()).toList();
  }
}
