package dev.headway.records;

import dev.headway.engine.notes.NoteContent;
import dev.headway.errors.InvalidInputException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options for one write. Each {@code with} method returns a copy.
 *
 * <pre>{@code
 * WriteOptions.requestId("order-77").withFingerprint("deposit 10").withTimeout(ofSeconds(2))
 * }</pre>
 */
public final class WriteOptions {
  private static final WriteOptions DEFAULTS = new WriteOptions(new Values());

  private final Values values;

  private WriteOptions(Values values) {
    this.values = values;
  }

  /** Returns no request id, no expected version and the instance's timeout. */
  public static WriteOptions defaults() {
    return DEFAULTS;
  }

  /** Short for {@code defaults().withRequestId(requestId)}. */
  public static WriteOptions requestId(String requestId) {
    return DEFAULTS.withRequestId(requestId);
  }

  /** Short for {@code defaults().withExpectedVersion(number)}. */
  public static WriteOptions expectVersion(long number) {
    return DEFAULTS.withExpectedVersion(number);
  }

  /**
   * Gives the write an id of 1 to 512 bytes that is unique within its record. The id gets one
   * answer for good: a repeat, from any process at any time, gets the first answer again and writes
   * nothing. A function that throws gives no answer.
   */
  public WriteOptions withRequestId(String requestId) {
    return with(copy -> copy.requestId = Objects.requireNonNull(requestId, "requestId"));
  }

  /**
   * Says what the request id stands for, such as the request's body. A repeat with another
   * fingerprint, or with none, is an error. Only a hash is stored.
   */
  public WriteOptions withFingerprint(String fingerprint) {
    return with(copy -> copy.fingerprint = Objects.requireNonNull(fingerprint, "fingerprint"));
  }

  /** Makes the write fail with {@link VersionMismatchException} unless this version is current. */
  public WriteOptions withExpectedVersion(long number) {
    if (number < 1) {
      throw new InvalidInputException(
          "versions start at 1, so " + number + " cannot be expected", null);
    }
    return with(copy -> copy.expectedVersion = OptionalLong.of(number));
  }

  /** Sets the write's deadline, counted from the call. */
  public WriteOptions withTimeout(Duration timeout) {
    return with(copy -> copy.timeout = Objects.requireNonNull(timeout, "timeout"));
  }

  /** Stores who made the write with its version. */
  public WriteOptions withAuthor(String author) {
    return with(copy -> copy.note = copy.note.withAuthor(author));
  }

  /** Stores why with its version. */
  public WriteOptions withReason(String reason) {
    return with(copy -> copy.note = copy.note.withReason(reason));
  }

  /**
   * Stores what the write stands for, such as {@code new Deposit(10, "order 77")}: a record or an
   * enum.
   */
  public WriteOptions withChange(Object change) {
    return with(copy -> copy.note = copy.note.withChange(change));
  }

  /** Returns the author, the reason and the change. */
  public Note getNote() {
    return new Note(values.note);
  }

  /** For the library alone: the returned type is not exported. */
  public NoteContent noteContent() {
    return values.note;
  }

  /** Returns the request id. */
  public Optional<String> getRequestId() {
    return Optional.ofNullable(values.requestId);
  }

  /** Returns the fingerprint. */
  public Optional<String> getFingerprint() {
    return Optional.ofNullable(values.fingerprint);
  }

  /** Returns the expected version. */
  public OptionalLong getExpectedVersion() {
    return values.expectedVersion;
  }

  /** Returns the timeout. */
  public Optional<Duration> getTimeout() {
    return Optional.ofNullable(values.timeout);
  }

  private WriteOptions with(Consumer<Values> change) {
    Values copy = values.copy();
    change.accept(copy);
    return new WriteOptions(copy);
  }

  /** Changed only before it is published through the final field. */
  private static final class Values {
    @Nullable String requestId;
    @Nullable String fingerprint;
    OptionalLong expectedVersion = OptionalLong.empty();
    @Nullable Duration timeout;
    NoteContent note = NoteContent.NONE;

    Values copy() {
      Values copy = new Values();
      copy.requestId = requestId;
      copy.fingerprint = fingerprint;
      copy.expectedVersion = expectedVersion;
      copy.timeout = timeout;
      copy.note = note;
      return copy;
    }
  }
}
