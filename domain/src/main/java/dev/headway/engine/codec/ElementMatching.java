package dev.headway.engine.codec;

import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Says which stored element each element of a changed list is: the one with the same declared id,
 * or else an equal one.
 *
 * @param origins for each new element; none if it is added, and several if the codec read them as
 *     one
 * @param removed the stored elements that are in the new list no more
 */
record ElementMatching(List<List<Place>> origins, List<Place> removed) {

  /** Matches the elements, or refuses if several that only look equal are thinned or reordered. */
  static ElementMatching of(
      List<Place> stored,
      List<Source> known,
      List<Source> next,
      Function<Source, Value> key,
      Aliases aliases) {
    Map<Value, List<Place>> before = new TreeMap<>(ValueOrder::compare);
    stored.forEach(
        place ->
            before.computeIfAbsent(key.apply(place.source()), k -> new ArrayList<>()).add(place));
    Map<Value, Integer> knownCounts = new TreeMap<>(ValueOrder::compare);
    known.forEach(element -> knownCounts.merge(key.apply(element), 1, Integer::sum));
    Map<Value, List<Integer>> after = new TreeMap<>(ValueOrder::compare);
    for (int i :
        likeliestKeptFirst(
            known.stream().map(Source::value).toList(),
            next.stream().map(Source::value).toList())) {
      after.computeIfAbsent(key.apply(next.get(i)), k -> new ArrayList<>()).add(i);
    }

    boolean reordered =
        !isSubsequence(
            known.stream().map(key).filter(after::containsKey).toList(),
            next.stream().map(key).toList());
    List<List<Place>> origins = new ArrayList<>(Collections.nCopies(next.size(), List.of()));
    Set<String> kept = new HashSet<>();
    before.forEach(
        (same, places) -> {
          List<Integer> positions =
              after.getOrDefault(same, List.of()).stream().limit(places.size()).sorted().toList();
          boolean fewer = positions.size() < knownCounts.getOrDefault(same, 0);
          if (fewer ? !positions.isEmpty() : reordered && positions.size() > 1) {
            aliases.checkAlike(places);
          }
          for (int i = 0; i < positions.size(); i++) {
            boolean takesRest = !fewer && i == positions.size() - 1;
            List<Place> origin = places.subList(i, takesRest ? places.size() : i + 1);
            origins.set(positions.get(i), origin);
            origin.forEach(place -> kept.add(place.path()));
          }
        });
    return new ElementMatching(
        origins, stored.stream().filter(place -> !kept.contains(place.path())).toList());
  }

  private static boolean isSubsequence(List<Value> part, List<Value> whole) {
    int found = 0;
    for (Value value : whole) {
      if (found < part.size() && ValueOrder.same(part.get(found), value)) {
        found++;
      }
    }
    return found == part.size();
  }

  /** Returns the positions, with the unchanged start and end first, so an added twin comes last. */
  private static List<Integer> likeliestKeptFirst(List<Value> known, List<Value> next) {
    int most = Math.min(known.size(), next.size());
    int start = 0;
    while (start < most && known.get(start).equals(next.get(start))) {
      start++;
    }
    int end = 0;
    while (start + end < most
        && known.get(known.size() - 1 - end).equals(next.get(next.size() - 1 - end))) {
      end++;
    }
    List<Integer> positions = new ArrayList<>(IntStream.range(0, next.size()).boxed().toList());
    Collections.rotate(positions.subList(start, next.size()), end);
    return positions;
  }
}
