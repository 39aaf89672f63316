package dev.headway.dynamodb;

import dev.headway.errors.InvalidInputException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.util.VersionInfo;

/** The oldest AWS SDK that the adapter works with. The build runs tests on exactly that one. */
final class SdkVersion {
  /** Older ones do not say how often they sent a request, which decides what an error means. */
  static final String OLDEST = "2.31.0";

  private SdkVersion() {}

  /** Throws if the SDK in this process is too old. */
  static void check() {
    running().ifPresent(SdkVersion::check);
  }

  static void check(String version) {
    if (Arrays.compare(numbers(version), numbers(OLDEST)) < 0) {
      throw new InvalidInputException(
          "DynamoDbStorage: the AWS SDK is version %s, and Headway needs %s or later; upgrade every software.amazon.awssdk artifact, for example through the SDK's BOM"
              .formatted(version, OLDEST),
          null);
    }
  }

  /**
   * The compiler would copy the constant of the SDK that Headway is built with, so it is read by
   * name.
   */
  static Optional<String> running() {
    try {
      return Optional.of(String.valueOf(VersionInfo.class.getField("SDK_VERSION").get(null)));
    } catch (ReflectiveOperationException | NoClassDefFoundError removedByShrinking) {
      return Optional.empty();
    }
  }

  private static int[] numbers(String version) {
    return Pattern.compile("\\d+")
        .matcher(version)
        .results()
        .limit(3)
        .mapToInt(number -> Integer.parseInt(number.group()))
        .toArray();
  }
}
