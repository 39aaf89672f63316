package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Parts;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.versions.VersionItems;
import dev.headway.paging.Listing;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's message items as they are stored, whatever its head shows. Each request has a
 * deadline of its own.
 */
record MessageItems(Engine engine, RecordKey key) {
  /**
   * Returns the slices of the items from number {@code first} to {@code last}, read as they are
   * consumed.
   */
  Stream<List<StoredMessage>> slices(long first, long last, int limit) {
    return Pager.all(
        (@Nullable Long from) -> {
          Slice<StoredMessage, Long> slice =
              engine.request(
                  key,
                  engine.timing().deadline(),
                  timeout ->
                      engine
                          .conversations()
                          .messages(key, from == null ? first : from, last, limit, timeout));
          return new Slice<>(List.of(slice.items()), slice.resume());
        });
  }

  /** Returns whether there is any. */
  boolean exist() {
    return slices(1, Long.MAX_VALUE, 1).anyMatch(slice -> !slice.isEmpty());
  }

  /** Returns whether that message has its own. */
  boolean has(StoredMessage message) {
    return slices(message.number(), message.number(), 1)
        .flatMap(List::stream)
        .anyMatch(item -> item.commitId().equals(message.commitId()));
  }

  /** Deletes those in a range. */
  void delete(Head.Range range) {
    slices(range.first(), range.last(), Listing.MAX_PAGE_SIZE).forEach(this::delete);
  }

  /** Deletes their parts first, since only the items name those. */
  void delete(List<StoredMessage> messages) {
    deleteParts(messages);
    new VersionItems(engine, key).delete(messages);
  }

  void deleteParts(List<StoredMessage> messages) {
    new Parts(engine)
        .delete(
            messages.stream()
                .flatMap(message -> Manifest.of(message).stream())
                .map(Manifest::upload)
                .toList());
  }
}
