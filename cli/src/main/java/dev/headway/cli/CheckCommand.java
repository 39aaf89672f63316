package dev.headway.cli;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code audit} and {@code mend}. */
abstract class CheckCommand extends Verb {
  /** {@code audit}. */
  @Command(
      name = "audit",
      description = "Checks one record's history, or all of a type. It writes nothing.")
  static final class Audit extends CheckCommand {
    Audit() {
      super("audit");
    }
  }

  /** {@code mend}. */
  @Command(
      name = "mend",
      description = "Like audit, and puts right what can be without inventing data.")
  static final class Mend extends CheckCommand {
    Mend() {
      super("mend");
    }
  }

  /** Ends a scan, so that another goes on with room for more findings. */
  private static final class ReportIsFull extends RuntimeException {}

  /** A report lists its first 1,000 findings. */
  private static final int FINDINGS_OF_ONE_SCAN = 300;

  @Mixin final RecordId id = new RecordId();
  @Mixin final ScanFlags scan = new ScanFlags();

  private final String verb;
  private ScanReport earlier = new ScanReport(0, 0, 0, 0, List.of(), Optional.empty());
  private ScanReport total = earlier;
  private int shown;

  private CheckCommand(String verb) {
    this.verb = verb;
  }

  @Override
  int run(OpenTable table) {
    boolean records =
        subject().kind(verb, Subject.Kind.RECORD, Subject.Kind.CONVERSATION) == Subject.Kind.RECORD;
    try (Rows<Finding> rows =
        rows(
            finding ->
                List.of(
                    "%-16s".formatted(finding.problem()),
                    finding.mended() ? "yes" : "no",
                    finding.id(),
                    Exit.withFlags(finding.detail())),
            "PROBLEM",
            "MENDED",
            "ID",
            "DETAIL")) {
      if (id.find().isPresent()) {
        Exit.check(scan.cursor == null, "--cursor is for a scan, which takes no id");
        List<Finding> findings = checkOne(table, records);
        findings.forEach(rows::add);
        total =
            new ScanReport(
                0,
                1,
                findings.size(),
                findings.stream().filter(Finding::mended).count(),
                findings,
                Optional.empty());
      } else {
        Exit.check(subject().owner == null, verb + " of all conversations takes no --owner");
        Function<ScanOptions, ScanReport> check =
            records
                ? (mends() ? table.records()::mend : table.records()::audit)
                : (mends() ? table.conversations()::mend : table.conversations()::audit);
        ScanProgress.during(
            verb, terminal(), table, scan.options(), progress -> checkAll(check, rows, progress));
      }
      rows.flush();
      terminal()
          .say(
              "Checked "
                  + total.records()
                  + ", found "
                  + total.found()
                  + (mends() ? ", mended " + total.mended() : "")
                  + (rows.count() < total.found()
                      ? ", of which " + rows.count() + " are listed"
                      : "")
                  + (total.records() == 0 && total.cursor().isEmpty() && scan.cursor == null
                      ? subject().hint()
                      : "")
                  + ".");
    }
    return total.found() > total.mended()
        ? Exit.FINDINGS
        : total.cursor().isPresent() ? Exit.INCOMPLETE : Exit.DONE;
  }

  private boolean mends() {
    return this instanceof Mend;
  }

  private List<Finding> checkOne(OpenTable table, boolean records) {
    if (!records) {
      Exit.check(mends(), "audit checks all conversations; leave out the id");
      return table.inbox().mend(id.get());
    }
    List<Finding> findings =
        mends() ? table.records().mend(id.get()) : table.records().audit(id.get());
    if (findings.isEmpty()) {
      var unused = table.existing(id.get());
    }
    return findings;
  }

  private void checkAll(
      Function<ScanOptions, ScanReport> check, Rows<Finding> rows, ScanProgress progress) {
    ScanOptions options = scan.options().withProgress(report -> note(report, rows, progress));
    while (true) {
      try {
        var unused = check.apply(options);
        return;
      } catch (ReportIsFull full) {
        earlier = total;
        shown = 0;
        options =
            options
                .withCursor(total.cursor().orElseThrow())
                .withMaxItems(Math.max(1, scan.maxItems - total.items()));
      }
    }
  }

  private void note(ScanReport report, Rows<Finding> rows, ScanProgress progress) {
    if (report.findings().size() > shown) {
      report.findings().stream().skip(shown).forEach(rows::add);
      rows.flush();
      shown = report.findings().size();
    }
    total =
        new ScanReport(
            earlier.items() + report.items(),
            earlier.records() + report.records(),
            earlier.found() + report.found(),
            earlier.mended() + report.mended(),
            List.of(),
            report.cursor());
    progress.at(total.items(), total.cursor());
    if (shown >= FINDINGS_OF_ONE_SCAN
        && total.cursor().isPresent()
        && total.items() < scan.maxItems) {
      throw new ReportIsFull();
    }
  }
}
