package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Codec;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** A state far over the limit is refused after few of its elements are visited. */
class HugeStateTest {
  private static final int HUGE = 20_000_000;

  record Box<V>(V content) {}

  record Numbers(Box<List<Integer>> box) {}

  record Rows(List<List<Integer>> rows) {}

  record Unique(Set<Integer> set) {}

  record Keyed(Map<String, Integer> map) {}

  record Texts(List<String> texts) {}

  record Blobs(List<byte[]> blobs) {}

  private int visited;

  @Test
  void aHugeListSetOrMapIsRefusedByItsSize() {
    List<Integer> list = list(HUGE, i -> i);
    Set<Integer> set = set(list);
    Set<Map.Entry<String, Integer>> entries = set(list(HUGE, i -> Map.entry("k" + i, i)));
    Map<String, Integer> map =
        new AbstractMap<>() {
          @Override
          public Set<Map.Entry<String, Integer>> entrySet() {
            return entries;
          }
        };

    assertRefused(Numbers.class, new Numbers(new Box<>(list)), list, 0);
    assertRefused(Unique.class, new Unique(set), set, 0);
    assertRefused(Keyed.class, new Keyed(map), map, 0);
  }

  @Test
  void manyListsAreRefusedByTheirSum() {
    List<List<Integer>> rows = Collections.nCopies(1000, list(20_000, i -> i));

    assertRefused(Rows.class, new Rows(rows), rows, 400_000);
  }

  @Test
  void longStringsAndBytesAreRefusedByTheirSum() {
    String text = "x".repeat(300_000);
    byte[] blob = new byte[300_000];
    List<String> texts = list(10_000, i -> text);
    List<byte[]> blobs = list(10_000, i -> blob);

    assertRefused(Texts.class, new Texts(texts), texts, 6);
    assertRefused(Blobs.class, new Blobs(blobs), blobs, 6);
  }

  private <T> void assertRefused(Class<T> type, T value, Object plain, int mostVisited) {
    for (Codec<T> codec :
        List.of(Codecs.of(type), Codecs.<T>ofMaps(any -> Map.of("field", plain), map -> value))) {
      visited = 0;
      assertThatThrownBy(() -> new CheckedCodec<>(codec, name -> false).encode("R#1", value, null))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("R#1", "the limit is 400000");
      assertThat(visited).isLessThanOrEqualTo(mostVisited);
    }
  }

  private <E> List<E> list(int size, IntFunction<E> element) {
    return new AbstractList<>() {
      @Override
      public E get(int index) {
        visited++;
        return element.apply(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  private static <E> Set<E> set(List<E> elements) {
    return new AbstractSet<>() {
      @Override
      public Iterator<E> iterator() {
        return elements.iterator();
      }

      @Override
      public int size() {
        return elements.size();
      }
    };
  }
}
