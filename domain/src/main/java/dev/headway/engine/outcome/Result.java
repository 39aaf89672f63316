package dev.headway.engine.outcome;

import dev.headway.port.Marker;
import dev.headway.port.RecordKey;

/**
 * What a write did to one record.
 *
 * @param key the record
 * @param answer whether it was applied, changed nothing or was refused
 * @param version the version that it made, or else the newest one when it was answered
 * @param commitId its commit
 */
public record Result(RecordKey key, Marker.Answer answer, long version, String commitId) {
  /** Returns what a request id's marker says. */
  public static Result of(Marker marker) {
    return new Result(marker.key(), marker.answer(), marker.version(), marker.commitId());
  }
}
