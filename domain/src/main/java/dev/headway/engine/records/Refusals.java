package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.codec.RecordCodec;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Effect;
import dev.headway.errors.RequestIdException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Map;

/**
 * Stores a function's typed refusal under a request id, and reads it back for a repeat.
 *
 * @param codec for the refusal's type
 * @param stored whether there is a request id to store it under
 */
public record Refusals<R>(Codec<R> codec, boolean stored) {
  /** The refusal of a verb that has none. */
  enum Never {}

  static final Refusals<Never> NEVER =
      new Refusals<>(RecordCodec.of("Headway", Never.class), false);

  public static <R> Refusals<R> of(Object subject, Class<R> type, WriteOptions options) {
    return new Refusals<>(RecordCodec.of(subject, type), options.getRequestId().isPresent());
  }

  public Effect effect(Object subject, R reason) {
    return new Effect.Refuse(
        stored
            ? CheckedCodec.encodeSmall(
                subject + " refusal", codec, reason, Effect.Refuse.MAX_REASON_BYTES)
            : Attributes.EMPTY);
  }

  /**
   * The markers may come from a cached head, so the stored ones say whether the reason is erased.
   */
  public R reason(Engine engine, List<Marker> markers, Deadline deadline) {
    Marker marker = markers.get(0);
    Map<RecordKey, Head> heads = engine.heads(markers.stream().map(Marker::key).toList(), deadline);
    try {
      if (markers.stream()
          .anyMatch(each -> requireNonNull(heads.get(each.key())).hides(each.version()))) {
        throw new IllegalArgumentException("the version that it was given on is pruned");
      }
      return codec.decode(marker.reason());
    } catch (RuntimeException e) {
      throw new RequestIdException(
          "%s: request id \"%s\" was refused and stays refused, for a reason that is pruned or of another type"
              .formatted(marker.key(), marker.requestId()),
          e);
    }
  }
}
