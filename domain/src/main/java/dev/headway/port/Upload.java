package dev.headway.port;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The content of a message or an artifact version that is too large for one item. Its parts are
 * stored first and never change, and then a commit names it.
 *
 * @param key the conversation, for a message; or the artifact
 * @param id random URL-safe text of a fixed length
 * @param parts how many it has: at most 99
 */
public record Upload(RecordKey key, String id, int parts) {
  /** Returns the ids of its parts, in order. */
  public List<ItemId.OfPart> partIds() {
    return IntStream.range(0, parts).mapToObj(index -> new ItemId.OfPart(this, index)).toList();
  }
}
