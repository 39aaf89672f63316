package dev.headway.dynamodb;

import dev.headway.port.Head;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The versions of a record in the unpadded layout that other code may have written, as its head
 * lists them.
 */
final class ForeignVersions {
  private static final int MAX_RANGES = 32;

  private ForeignVersions() {}

  /**
   * Returns those that a head lists, and those that have come since.
   *
   * @param ours the newest version when the library last wrote the head; 0 if it never has
   */
  static List<Head.Range> read(Map<String, AttributeValue> item, long ours, long latest) {
    List<Head.Range> ranges = new ArrayList<>();
    if (ours > 1 && Item.number(item, Attribute.FORMAT) == 1) {
      // Format 1 kept no list.
      ranges.add(new Head.Range(1, ours - 1));
    }
    String listed = Item.text(item, Attribute.FOREIGN, "");
    for (String range : listed.isEmpty() ? new String[0] : listed.split(" ", -1)) {
      String[] ends = range.split("-", 2);
      ranges.add(new Head.Range(Long.parseLong(ends[0]), Long.parseLong(ends[1])));
    }
    if (ours < latest) {
      ranges.add(new Head.Range(ours + 1, latest));
    }
    while (ranges.size() > MAX_RANGES) {
      long first = ranges.remove(0).first();
      ranges.set(0, new Head.Range(first, ranges.get(0).last()));
    }
    return ranges;
  }

  /** Returns the attribute; null if there is nothing to list. */
  static @Nullable AttributeValue write(List<Head.Range> ranges) {
    return ranges.isEmpty()
        ? null
        : Item.text(
            ranges.stream()
                .map(range -> range.first() + "-" + range.last())
                .collect(Collectors.joining(" ")));
  }
}
