package dev.headway.dynamodb;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;

/** Errors that arose in this process, and not in a reply of DynamoDB. */
final class LocalErrors {
  private static final String NO_CREDENTIALS = "Unable to load credentials";
  private static final Set<String> PROVIDER_METHODS =
      Set.of("resolveCredentials", "resolveIdentity");

  /** Bounds the walk along causes, which can form a cycle. */
  private static final int MOST_CAUSES = 20;

  private LocalErrors() {}

  /**
   * Returns the error as an {@link SdkClientException} if the SDK let it through as it was. A
   * credentials provider can throw anything, even another service's error, so only the stack tells
   * that it was one. {@code url-connection-client} throws some I/O errors unchecked.
   */
  static RuntimeException normalize(RuntimeException error) {
    if (causes(error)
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .anyMatch(frame -> PROVIDER_METHODS.contains(frame.getMethodName()))) {
      return SdkClientException.builder()
          .message(NO_CREDENTIALS + ": " + error.getMessage())
          .cause(error)
          .build();
    }
    return error instanceof UncheckedIOException
        ? SdkClientException.create("Unable to execute HTTP request: " + error.getMessage(), error)
        : error;
  }

  /** Returns whether no attempt of the call can have reached DynamoDB. */
  static boolean nothingWasSent(SdkException error) {
    // Credentials are loaded once, before the first attempt.
    if (String.valueOf(error.getMessage()).startsWith(NO_CREDENTIALS)) {
      return true;
    }
    // The SDK wraps a failed lookup once more, and leaves the count on the cause.
    Integer attempts =
        causes(error)
            .map(cause -> cause instanceof SdkException sdk ? sdk.numAttempts() : null)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    // The SDK throws only the last attempt's error, and an earlier one may have connected.
    return Integer.valueOf(1).equals(attempts)
        && causes(error)
            .anyMatch(
                cause ->
                    cause instanceof UnknownHostException
                        || cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException);
  }

  private static Stream<Throwable> causes(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
  }
}
