package dev.headway.engine.records;

import dev.headway.engine.write.Effect;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.Optional;
import java.util.function.Supplier;

/** Why the library itself turns a write down. A request id remembers it, like any refusal. */
public enum FailedPrecondition {
  NOT_FOUND,
  ALREADY_EXISTS,
  VERSION_MISMATCH;

  static Optional<FailedPrecondition> in(Attributes reason) {
    return reason.get(Marker.OBJECTION) instanceof Value.Text name
        ? Optional.of(valueOf(name.value()))
        : Optional.empty();
  }

  public static NotFoundException notFound(RecordKey key, String remark) {
    return new NotFoundException(
        key + ": there is no such record, or it is deleted" + remark, null);
  }

  Effect effect() {
    return new Effect.Refuse(Attributes.builder(1).put(Marker.OBJECTION, name()).build());
  }

  /**
   * Returns the caller's error.
   *
   * @param met gives the version that the write met
   */
  HeadwayException error(RecordKey key, Supplier<Version<?>> met, boolean replay) {
    String again =
        replay ? " (the first answer to this request id; use a new id to try again)" : "";
    return switch (this) {
      case NOT_FOUND -> notFound(key, again);
      case ALREADY_EXISTS ->
          new AlreadyExistsException(key + ": the record exists; update it instead" + again, null);
      case VERSION_MISMATCH -> {
        Version<?> current = met.get();
        yield new VersionMismatchException(
            key
                + ": the current version is "
                + current.number()
                + ", not the expected one; read it and decide again"
                + again,
            current);
      }
    };
  }
}
