package dev.headway.engine.content;

import dev.headway.engine.Engine;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Batches;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.HeadwayException;
import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Stores large content as compressed parts, and reads and deletes those. */
public record Parts(Engine engine) {
  private static final int PART_BYTES = 256 * 1024;
  private static final int PARALLEL_REQUESTS = 4;

  /** The binary form takes at most twice an item's size, and a few bytes. */
  private static final int MAX_PACKED_BYTES = 2 * Sizes.MAX_CONTENT_BYTES + 16;

  /** Returns the content; empty if a part is gone, as after an edit or an erase. */
  public Optional<Attributes> read(Manifest manifest, Deadline deadline) {
    RecordKey key = manifest.upload().key();
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (Optional<byte[]> part : each(manifest.upload(), deadline, engine.conversations()::part)) {
      if (part.isEmpty()) {
        return Optional.empty();
      }
      joined.writeBytes(part.get());
    }
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(joined.toByteArray()))) {
      return Optional.of(new BinaryReader(in.readNBytes(MAX_PACKED_BYTES)).attributes());
    } catch (IOException | IllegalArgumentException e) {
      throw new DamagedDataException(
          key
              + ": the parts of upload "
              + manifest.upload().id()
              + " are malformed: "
              + e.getMessage(),
          e);
    }
  }

  /** Returns the error for parts that are gone, though an item still names them. */
  public static DamagedDataException missing(Manifest manifest) {
    return new DamagedDataException(
        manifest.upload().key()
            + ": a part of upload "
            + manifest.upload().id()
            + " is missing; restore its item from a backup",
        null);
  }

  /** Deletes every part of these uploads. */
  public void delete(Collection<Upload> uploads) {
    List<ItemId> ids =
        uploads.stream().<ItemId>flatMap(upload -> upload.partIds().stream()).toList();
    Batches.write(engine.timing(), "an upload", ids, Sizes.WRITE_BATCH, engine.store()::delete);
  }

  /**
   * The same, after a write whose result must stand (rule 12). What it leaves, {@code mend}
   * removes.
   */
  public void discard(Collection<Upload> uploads) {
    try {
      delete(uploads);
    } catch (HeadwayException e) {
      engine.timing().events().retried(e);
    }
  }

  /**
   * Stores the content as a new upload.
   *
   * @param begun is told of it before any part is sent
   */
  Manifest write(
      RecordKey key,
      Attributes content,
      long expiresAt,
      Consumer<Upload> begun,
      Deadline deadline) {
    byte[] packed = compress(content);
    Upload upload =
        new Upload(
            key,
            engine.timing().random().commitId(),
            (packed.length + PART_BYTES - 1) / PART_BYTES);
    begun.accept(upload);
    var unused =
        each(
            upload,
            deadline,
            (part, timeout) -> {
              int from = part.index() * PART_BYTES;
              engine
                  .conversations()
                  .putPart(
                      part,
                      Arrays.copyOfRange(packed, from, Math.min(packed.length, from + PART_BYTES)),
                      expiresAt,
                      timeout);
              return true;
            });
    return new Manifest(upload, content.bytes());
  }

  private <T> List<T> each(
      Upload upload, Deadline deadline, BiFunction<ItemId.OfPart, Duration, T> request) {
    return Fanout.map(
        engine.timing(),
        upload.key(),
        upload.partIds(),
        PARALLEL_REQUESTS,
        part -> engine.request(upload.key(), deadline, timeout -> request.apply(part, timeout)));
  }

  private static byte[] compress(Attributes content) {
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(content);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater fastest = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(packed, fastest, PART_BYTES)) {
      out.write(writer.toBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      fastest.end();
    }
    return packed.toByteArray();
  }
}
