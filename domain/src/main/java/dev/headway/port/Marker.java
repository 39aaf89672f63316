package dev.headway.port;

import dev.headway.state.Attributes;
import dev.headway.state.Value;

/**
 * What became of a request id.
 *
 * @param key its record
 * @param requestId the caller's id
 * @param fingerprint a hash of the caller's fingerprint; empty if there was none
 * @param answer what the request did
 * @param version the version that it made, or else the newest one when it was answered
 * @param commitId the commit that recorded it
 * @param reason why it was refused, if it was, beside the {@link #OPERATION}
 */
public record Marker(
    RecordKey key,
    String requestId,
    String fingerprint,
    Answer answer,
    long version,
    String commitId,
    Attributes reason)
    implements Entry {

  /** Names the library's own reason for a refusal. No codec writes this name. */
  public static final String OBJECTION = "@failed";

  /** Names the kind of call in a reason. A marker of format 1 has none. */
  public static final String OPERATION = "@call";

  /** What a request did. */
  public enum Answer {
    /** It made a version. */
    APPLIED,
    /** It found nothing to change. */
    UNCHANGED,
    /** It was refused. */
    REFUSED
  }

  @Override
  public ItemId id() {
    return new ItemId.OfMarker(key, requestId);
  }

  @Override
  public Object name() {
    return requestId;
  }

  @Override
  public Attributes data() {
    return reason;
  }

  /** Returns the kind of call that the request id was used for; empty if that is not recorded. */
  public String operation() {
    return reason.get(OPERATION) instanceof Value.Text name ? name.value() : "";
  }

  /** Returns the marker without what users put in its reason. */
  public Marker scrubbed() {
    Attributes kept = reason.without(name -> !name.equals(OBJECTION) && !name.equals(OPERATION));
    return new Marker(key, requestId, fingerprint, answer, version, commitId, kept);
  }
}
