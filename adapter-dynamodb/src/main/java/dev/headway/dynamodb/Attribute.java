package dev.headway.dynamodb;

/** The names of the library's own attributes. {@code docs/format.md} says what each holds. */
final class Attribute {
  /** Starts the names that no state may have. */
  static final String RESERVED_PREFIX = "hw_";

  static final String LATEST = "Latest";
  static final String KIND = "hw_kind";
  static final String FORMAT = "hw_format";
  static final String COMMIT = "hw_commit";
  static final String TURN = "hw_turn";
  static final String FLOOR = "hw_floor";
  static final String CARRY = "hw_carry";
  static final String JOURNAL = "hw_journal";
  static final String LAST_ADD = "hw_add";
  static final String BASE_OWNER = "hw_base";
  static final String OPEN_TURN = "hw_open";
  static final String TIME = "hw_time";
  static final String VERSION = "hw_version";
  static final String ANSWER = "hw_answer";
  static final String FINGERPRINT = "hw_fingerprint";
  static final String REASON = "hw_reason";

  static final String EXPIRING_FROM = "hw_expiring_from";
  static final String EXPIRING_TO = "hw_expiring_to";
  static final String DERIVED = "hw_derived";
  static final String UNPADDED = "hw_unpadded";
  static final String FOREIGN = "hw_foreign";
  static final String LIFE = "hw_life";
  static final String NOTE = "hw_note";
  static final String SCALE = "hw_scale";
  static final String DIGEST = "hw_digest";
  static final String COMMIT_NUMBER = "hw_number";
  static final String REVISION = "hw_revision";

  static final String CHECKPOINT = "hw_checkpoint";
  static final String PREVIOUS = "hw_previous";
  static final String PREVIOUS_EXPIRY = "hw_previous_ttl";
  static final String PARTS = "hw_parts";
  static final String ARTIFACT = "hw_artifact";
  static final String DATA = "hw_data";
  static final String FIRST_EXPIRY = "hw_first_ttl";
  static final String LAST_EXPIRY = "hw_last_ttl";
  static final String DROPPED = "hw_dropped";
  static final String UPLOAD_FENCES = "hw_uploads";
  static final String CHANGES = "hw_changes";
  static final String ARTIFACTS = "hw_artifacts";
  static final String OWNER = "hw_owner";
  static final String TITLE = "title";
  static final String STATUS = "hw_status";
  static final String MESSAGES = "hw_messages";
  static final String PREVIEW = "hw_preview";
  static final String ATTRIBUTES = "hw_attributes";
  static final String SHARD = "hw_shard";
  static final String LAST_ACTIVITY = "lastActivity";

  private Attribute() {}
}
