package dev.headway.perf.contention;

import dev.headway.perf.wallets.Contender;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Results as text. */
final class ResultTable {
  private ResultTable() {}

  static String of(List<Result> results) {
    StringBuilder text = new StringBuilder();
    text.append(
        "%-16s %10s %8s %8s %8s %8s %8s %7s %6s %6s %7s %6s %5s %5s%n"
            .formatted(
                "contender",
                "updates/s",
                "p50 ms",
                "p99 ms",
                "max ms",
                "req/upd",
                "WCU/upd",
                "CPU ms",
                "share",
                "failed",
                "unknown",
                "twice",
                "lost",
                "holes"));
    for (Result r : results) {
      text.append(
          String.format(
              Locale.ROOT,
              "%-16s %,10.0f %8.2f %8.1f %8.1f %8.2f %8.2f %7.3f %6.2f %6d %7d %6d %5d %5d%n",
              r.contender(),
              r.updatesPerSecond(),
              r.p50Millis(),
              r.p99Millis(),
              r.maxMillis(),
              r.requestsPerUpdate(),
              r.writeUnitsPerUpdate(),
              r.cpuMillisPerUpdate(),
              r.smallestShare(),
              r.failed(),
              r.unknown(),
              r.appliedTwice(),
              r.lost(),
              r.historyHoles()));
    }
    double recipe = best(results, Contender.ENHANCED, Contender.ENHANCED_LOCKED);
    for (Contender headway : List.of(Contender.HEADWAY, Contender.HEADWAY_ADD)) {
      double rate = best(results, headway);
      if (rate > 0 && recipe > 0) {
        text.append(
            String.format(
                Locale.ROOT,
                "%s / the better Enhanced Client recipe: %.2fx%n",
                headway,
                rate / recipe));
      }
    }
    return text.toString();
  }

  private static double best(List<Result> results, Contender... among) {
    return results.stream()
        .filter(
            result ->
                Stream.of(among)
                    .anyMatch(contender -> contender.toString().equals(result.contender())))
        .mapToDouble(Result::updatesPerSecond)
        .max()
        .orElse(0);
  }
}
