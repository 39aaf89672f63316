package dev.headway.engine.outcome;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.errors.RequestIdException;
import dev.headway.internal.encoding.Digest;
import dev.headway.internal.scalars.Names;
import dev.headway.port.Marker;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;

/**
 * A caller's request id.
 *
 * @param id unique within its record
 * @param fingerprint a hash of the caller's fingerprint; empty if there is none
 * @param operation the kind of call and what it is aimed at; empty in a ticket of format 1
 */
public record RequestId(String id, String fingerprint, String operation) {
  private static final int MAX_ID_BYTES = 512;
  private static final int TARGET_CHARACTERS = 8;

  /** Checks the id and hashes the fingerprint. */
  public static RequestId of(
      Object subject, String id, Optional<String> fingerprint, String operation) {
    return new RequestId(
        checkId(subject, id), fingerprint.map(RequestId::hash).orElse(""), operation);
  }

  /** Returns the operation of a verb that is aimed at those names, which it does not reveal. */
  public static String operation(String verb, List<String> targets) {
    return verb
        + ' '
        + hash(targets.stream().map(RequestId::hash).toList().toString())
            .substring(0, TARGET_CHARACTERS);
  }

  static String checkId(Object subject, String id) {
    return Names.check(subject, "request id", id, MAX_ID_BYTES);
  }

  /** Returns whether these markers, one from each record, are this request's first answer. */
  public boolean wasAnsweredBy(List<Marker> markers, int records) {
    return markers.size() == records
        && markers.stream()
            .allMatch(
                marker ->
                    marker.fingerprint().equals(fingerprint)
                        && (operation.isEmpty()
                            || marker.operation().isEmpty()
                            || marker.operation().equals(operation))
                        && marker.commitId().equals(markers.get(0).commitId()));
  }

  /** Returns the marker that gives this request that answer. */
  public Marker answeredBy(Result result, Attributes reason) {
    return new Marker(
        result.key(),
        id,
        fingerprint,
        result.answer(),
        result.version(),
        result.commitId(),
        reason.with(Marker.OPERATION, new Value.Text(operation)));
  }

  /** Returns the error for a request id that stands for something else. */
  public static RequestIdException usedOtherwise(Object subject, String id) {
    return new RequestIdException(
        "%s: request id \"%s\" was used for another request, as its kind of call, its fingerprint or its records or their order differ; use a new id"
            .formatted(subject, id),
        null);
  }

  private static String hash(String fingerprint) {
    Value bytes = new Value.Bytes(fingerprint.getBytes(UTF_8));
    return Digest.text(Attributes.builder(1).put("fingerprint", bytes).build());
  }
}
