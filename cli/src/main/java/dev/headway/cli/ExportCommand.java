package dev.headway.cli;

import dev.headway.checks.ScanOptions;
import dev.headway.paging.TableListing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.ObjectWriter;

/** {@code export}. */
@Command(
    name = "export",
    description =
        "Writes the current version of each record of a type, or each timeline's latest report, as JSON Lines.")
final class ExportCommand extends Verb {
  @Mixin final ScanFlags scan = new ScanFlags();

  @Option(names = "--history", description = "Every version or report, each record's oldest first.")
  boolean history;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Reads so many parts of the table at once, up to 64. Default: 1.")
  int parallel = 1;

  private long lines;
  private long skipped;
  private boolean whole;

  @Override
  int run(OpenTable table) {
    boolean records =
        subject().kind("export", Subject.Kind.RECORD, Subject.Kind.TIMELINE) == Subject.Kind.RECORD;
    Exit.check(parallel >= 1 && parallel <= 64, "--parallel is from 1 to 64");
    ObjectWriter json = Json.of(subject().type());
    ScanProgress.during(
        "export",
        terminal(),
        table,
        scan.options(),
        progress -> {
          ScanOptions options =
              scan.options()
                  .withProgress(
                      report -> {
                        terminal().flush();
                        progress.at(report.items(), report.cursor());
                        whole = report.cursor().isEmpty();
                      });
          TableListing<?> listing =
              records
                  ? (history ? table.records().allVersions(options) : table.records().all(options))
                  : (history
                      ? table.timelines().allReports(options)
                      : table.timelines().all(options));
          listing
              .inParallel(parallel)
              .skippingUnreadable(
                  error -> {
                    skipped++;
                    terminal().say("Left out: " + error.getMessage());
                  })
              .stream()
              .forEach(
                  value -> {
                    terminal().line(json.writeValueAsBytes(value));
                    lines++;
                  });
        });
    terminal()
        .say(
            "Exported "
                + lines
                + (lines == 1 ? " line" : " lines")
                + (skipped > 0
                    ? ", and left out " + skipped
                    : lines == 0 && whole && scan.cursor == null ? subject().hint() : "")
                + ".");
    return skipped > 0 ? Exit.FINDINGS : whole ? Exit.DONE : Exit.INCOMPLETE;
  }
}
