package dev.headway.perf.operations;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ways of doing one thing, timed in turn so that drift in the machine or the table hits all alike.
 *
 * @param work what is done
 * @param ways by name, Headway's first
 */
record Comparison(String work, List<Map.Entry<String, Runnable>> ways) {
  static Comparison of(String work, Runnable headway, String rival, Runnable byHand) {
    return new Comparison(work, List.of(Map.entry("headway", headway), Map.entry(rival, byHand)));
  }

  /** Returns a line for each rival: both median times, and how many times faster Headway is. */
  String run(Duration warmup, Duration measured) {
    time(until(warmup));
    return describe(time(until(measured)));
  }

  /** The same for work that takes seconds: each way runs once to warm up, and then that often. */
  String run(int repeats) {
    time(rounds -> false);
    return describe(time(rounds -> rounds < repeats));
  }

  private static IntPredicate until(Duration span) {
    long end = System.nanoTime() + span.toNanos();
    return rounds -> System.nanoTime() < end;
  }

  private String describe(double[] millis) {
    return IntStream.range(1, ways.size())
        .mapToObj(
            way ->
                String.format(
                    Locale.ROOT,
                    "%-22s %9.2f ms   %-24s %9.2f ms %7.2fx%n",
                    work,
                    millis[0],
                    ways.get(way).getKey(),
                    millis[way],
                    millis[way] / millis[0]))
        .collect(Collectors.joining());
  }

  private double[] time(IntPredicate goesOn) {
    List<List<Long>> nanos = ways.stream().<List<Long>>map(way -> new ArrayList<>()).toList();
    do {
      for (int way = 0; way < ways.size(); way++) {
        long start = System.nanoTime();
        ways.get(way).getValue().run();
        nanos.get(way).add(System.nanoTime() - start);
      }
    } while (goesOn.test(nanos.get(0).size()));
    return nanos.stream()
        .mapToDouble(times -> times.stream().sorted().toList().get(times.size() / 2) / 1e6)
        .toArray();
  }
}
