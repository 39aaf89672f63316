package dev.headway.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.RecordLockedException;
import dev.headway.port.StoreUnavailableException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** What an SDK error says about the attempt that it ended. */
final class Failure {
  enum Kind {
    /** Not applied, because a condition was false. */
    CONDITION,
    /** Not applied, for a reason that passes. */
    PASSING,
    /** Not applied, and trying again will not help. */
    PERMANENT,
    /** Perhaps applied, or still to be. */
    UNKNOWN
  }

  private static final Set<String> PASSING_CODES =
      Set.of(
          "TransactionConflictException",
          "ReplicatedWriteConflictException",
          "ExpiredTokenException",
          "TransactionConflict",
          "ThrottlingError",
          "ProvisionedThroughputExceeded",
          "RequestLimitExceeded");
  private static final Set<String> UNKNOWN_CODES =
      Set.of(
          "TransactionInProgressException",
          "IdempotentParameterMismatchException",
          "RequestTimeout",
          "RequestTimeoutException");

  private static final Pattern SIGNATURE_TIME =
      Pattern.compile("Signature (expired|not yet current)");
  private static final Pattern INDEX_ARN =
      Pattern.compile(":table/[\\w.-]+/index/([\\w.-]*[\\w-])");
  private static final Pattern INDEX_LIMIT =
      Pattern.compile("\\b(Index(?:Read|Write)\\w+Exceeded)");

  private final SdkException error;
  private final String table;

  Failure(SdkException error, String table) {
    this.error = error;
    this.table = table;
  }

  Kind kind() {
    if (!(error instanceof AwsServiceException service)) {
      return LocalErrors.nothingWasSent(error) ? Kind.PASSING : Kind.UNKNOWN;
    }
    if (service instanceof ConditionalCheckFailedException) {
      return Kind.CONDITION;
    }
    if (service instanceof TransactionCanceledException) {
      return permanentReason().isPresent()
          ? Kind.PERMANENT
          : reasons().anyMatch(reason -> "ConditionalCheckFailed".equals(reason.code()))
              ? Kind.CONDITION
              : Kind.PASSING;
    }
    if (service.statusCode() / 100 != 4
        || service.statusCode() == 408
        || UNKNOWN_CODES.contains(code())) {
      return Kind.UNKNOWN;
    }
    return service.isThrottlingException() || isClockSkew(service) || PASSING_CODES.contains(code())
        ? Kind.PASSING
        : Kind.PERMANENT;
  }

  /**
   * The SDK has corrected its signing clock by now, so the next request passes. Its own test misses
   * DynamoDB's error, because the copy that it throws has lost the clock's offset.
   */
  private boolean isClockSkew(AwsServiceException service) {
    return service.isClockSkewException()
        || (code().equals("InvalidSignatureException")
            && SIGNATURE_TIME.matcher(String.valueOf(error.rawMessage())).find());
  }

  /**
   * Returns whether an earlier attempt may have landed: the SDK throws only the last one's error.
   */
  boolean resent() {
    return error instanceof AwsServiceException && !Integer.valueOf(1).equals(error.numAttempts());
  }

  /** Returns what a port throws for this error. */
  RuntimeException toThrow(Object subject) {
    return kind() == Kind.PERMANENT ? permanent(subject) : unavailable();
  }

  StoreUnavailableException unavailable() {
    return metLock()
        ? new RecordLockedException(describe(), error)
        : new StoreUnavailableException(describe(), error);
  }

  /** Returns whether a transaction's lock, and no throttling, was what rejected the request. */
  private boolean metLock() {
    return code().equals("TransactionConflictException")
        || failedReasons()
            .map(CancellationReason::code)
            .distinct()
            .toList()
            .equals(List.of("TransactionConflict"));
  }

  HeadwayException permanent(Object subject) {
    String start = subject + ": table " + table;
    String code = permanentReason().map(CancellationReason::code).orElseGet(this::code);
    return switch (code) {
      case "ResourceNotFoundException" ->
          new StoreRejectedException(
              start
                  + " or its index does not exist or is not active; create it with ensureTable(), or check the name and the region",
              error);
      case "AccessDeniedException" ->
          new StoreRejectedException(
              start + ": access is denied; check the IAM policy (" + describe() + ")", error);
      case "UnknownOperationException" ->
          new StoreRejectedException(
              start + " is on a server without transactions, and this write needs one", error);
      case "ValidationException", "ValidationError" ->
          describe().matches("(?s).*(specified index|backfilling).*")
              ? new StoreRejectedException(
                  start
                      + " lacks the index, or is still building it; Headway.ensureTable() creates it and waits",
                  error)
              : describe().contains("match the schema")
                  ? new LayoutMismatchException(
                      start + " has other keys than the layout; ensureTable() names them", error)
                  : new InvalidInputException(
                      start + " refused the request as invalid (" + describe() + ")", error);
      default ->
          new StoreRejectedException(start + " refused the request (" + describe() + ")", error);
    };
  }

  private String describe() {
    return permanentReason()
        .map(Failure::describe)
        .orElseGet(
            () ->
                throttledIndexes()
                    + (code().isEmpty() ? error.getClass().getSimpleName() : code())
                    + ": "
                    + error.rawMessage()
                    + failedReasons()
                        .map(reason -> "; " + describe(reason))
                        .distinct()
                        .collect(Collectors.joining()));
  }

  private static String describe(CancellationReason reason) {
    return reason.code() + ": " + reason.message();
  }

  /** Reads the reply's own text, since older SDKs drop its {@code ThrottlingReasons}. */
  private String throttledIndexes() {
    String reply =
        error instanceof AwsServiceException service
                && service.isThrottlingException()
                && service.awsErrorDetails() != null
                && service.awsErrorDetails().rawResponse() != null
            ? service.awsErrorDetails().rawResponse().asString(UTF_8).replace("\\/", "/")
            : failedReasons().map(Failure::describe).collect(Collectors.joining(" "));
    String indexes = allFound(INDEX_ARN, reply);
    String limits = allFound(INDEX_LIMIT, reply);
    return indexes.isEmpty()
        ? ""
        : "index %s of table %s is throttled%s; spread its keys over more partition values, or raise its capacity. "
            .formatted(indexes, table, limits.isEmpty() ? "" : " (" + limits + ")");
  }

  private static String allFound(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  String code() {
    return error instanceof AwsServiceException service && service.awsErrorDetails() != null
        ? Objects.requireNonNullElse(service.awsErrorDetails().errorCode(), "")
        : "";
  }

  private Stream<CancellationReason> reasons() {
    return error instanceof TransactionCanceledException cancelled
        ? cancelled.cancellationReasons().stream()
        : Stream.empty();
  }

  /** Returns the reasons of the actions that failed for something other than their condition. */
  private Stream<CancellationReason> failedReasons() {
    return reasons()
        .filter(
            reason ->
                reason.code() != null
                    && !reason.code().equals("None")
                    && !reason.code().equals("ConditionalCheckFailed"));
  }

  private Optional<CancellationReason> permanentReason() {
    return failedReasons().filter(reason -> !PASSING_CODES.contains(reason.code())).findFirst();
  }
}
