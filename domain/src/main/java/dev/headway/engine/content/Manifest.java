package dev.headway.engine.content;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Entry;
import dev.headway.port.RecordKey;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What an item holds in place of content that is too large for it.
 *
 * @param upload where the content is
 * @param bytes its size before compression
 */
public record Manifest(Upload upload, long bytes) {
  /**
   * The one attribute of such an item's content. No message or artifact may have a field of this
   * name.
   */
  public static final String NAME = "@parts";

  /** Returns the manifest that stands for the content, if it is one. */
  public static Optional<Manifest> in(RecordKey key, Attributes stored) {
    return stored.size() == 1 && stored.get(NAME) instanceof Attributes fields
        ? Optional.of(
            new Manifest(
                new Upload(key, fields.text("id"), (int) fields.number("parts")),
                fields.number("bytes")))
        : Optional.empty();
  }

  /** Returns the manifest of a message or a version, if it has one. */
  public static Optional<Manifest> of(Entry entry) {
    return in(entry.key(), entry.data());
  }

  /** Returns the size of an entry's content if that lies in parts, and otherwise 0. */
  public static long largeBytes(Entry entry) {
    return of(entry).map(Manifest::bytes).orElse(0L);
  }

  /** Returns the codec for messages or documents, which may be large. */
  public static <T> CheckedCodec<T> checked(Codec<T> codec, Predicate<String> reserved) {
    return new CheckedCodec<>(codec, reserved.or(NAME::equals), Sizes.MAX_CONTENT_BYTES);
  }

  Attributes toAttributes() {
    return Attributes.EMPTY.with(
        NAME,
        Attributes.builder(3)
            .put("bytes", bytes)
            .put("id", upload.id())
            .put("parts", upload.parts())
            .build());
  }
}
