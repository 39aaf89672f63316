package dev.headway.cli;

import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/** Ends a verb with a code and one line. */
final class Exit extends RuntimeException {
  static final int DONE = 0;
  static final int FINDINGS = 1;
  static final int USAGE = 2;
  static final int FAILED = 3;
  static final int INCOMPLETE = 4;

  private static final int MOST_CAUSES = 20;

  /** The library's remedies name its Java API. */
  private static final Map<String, String> REMEDIES =
      Map.ofEntries(
          Map.entry(
              "create it with ensureTable(), or check the name and the region",
              "check --table, --region and --profile, or create it with ensure-table"),
          Map.entry("use TableLayout.withUnpaddedVersions()", "add --unpadded-versions"),
          Map.entry(
              "use a layout without TableLayout.withUnpaddedVersions()",
              "leave out --unpadded-versions"),
          Map.entry("TableLayout.withReportKeysLike", "--report-keys-like"),
          Map.entry("TableLayout.withTrustedReportKeys", "--trusted-report-keys"),
          Map.entry("TableLayout.withVersionPrefix", "--version-prefix"),
          Map.entry("Describe it with a TableLayout", "Describe it with the layout's flags"),
          Map.entry("ensureTable() names them", "name them with --keys"),
          Map.entry(
              "start from the first page",
              "give the verb, --type, --history and --parallel of the run that printed it"),
          Map.entry(
              "settle it where it was made", "give its --type, and none for a transaction's"));

  final int code;

  Exit(int code, String message) {
    super(message);
    this.code = code;
  }

  /** Throws the error for a wrong flag unless the flags are {@code sound}. */
  static void check(boolean sound, String rule) {
    if (!sound) {
      throw new Exit(USAGE, rule);
    }
  }

  static Exit of(Throwable error) {
    List<Throwable> causes =
        Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES).toList();
    for (Throwable cause : causes) {
      if (cause instanceof Exit own) {
        return own;
      }
    }
    return new Exit(
        error instanceof NotFoundException
            ? FINDINGS
            : error instanceof InvalidInputException ? USAGE : FAILED,
        withFlags(
            error instanceof HeadwayException || error instanceof SdkException
                ? String.valueOf(error.getMessage())
                : error.toString()));
  }

  /** Returns a message of the library's with the command line's remedies. */
  static String withFlags(String message) {
    String result = message;
    for (Map.Entry<String, String> remedy : REMEDIES.entrySet()) {
      result = result.replace(remedy.getKey(), remedy.getValue());
    }
    return result;
  }
}
