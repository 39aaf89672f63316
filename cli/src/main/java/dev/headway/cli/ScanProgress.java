package dev.headway.cli;

import dev.headway.checks.ScanOptions;
import dev.headway.errors.InvalidCursorException;
import java.util.Optional;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * Shows how far a scan has come and how fast, and how to go on if it ends early, on a signal too.
 */
final class ScanProgress {
  private static final int WIDTH = 79;
  private static final int ON_SCREEN_MILLIS = 200;
  private static final int IN_LOG_MILLIS = 10_000;

  private final Terminal terminal;
  private final ProgressBar bar;

  private volatile Optional<String> cursor;
  private volatile String shown = "";
  private volatile boolean begun;
  private volatile boolean silent;

  private ScanProgress(String verb, Terminal terminal, OpenTable table, ScanOptions options) {
    this.terminal = terminal;
    this.cursor = options.cursor();
    // Nothing says how much of the table lies before a cursor.
    long total = cursor.isPresent() ? 0 : table.approximateItems().orElse(0);
    this.bar =
        new ProgressBarBuilder()
            .setTaskName(verb)
            .setInitialMax(total > 0 ? total : -1)
            .setStyle(ProgressBarStyle.ASCII)
            .setUnit(" items", 1)
            .showSpeed()
            .setUpdateIntervalMillis(terminal.isInteractive() ? ON_SCREEN_MILLIS : IN_LOG_MILLIS)
            .setConsumer(new DelegatingProgressBarConsumer(this::show, WIDTH))
            .build();
  }

  /** Runs a scan. If its reader has gone, nothing more is shown. */
  static void during(
      String verb,
      Terminal terminal,
      OpenTable table,
      ScanOptions options,
      Consumer<ScanProgress> scan) {
    ScanProgress progress = new ScanProgress(verb, terminal, table, options);
    Thread onSignal = new Thread(progress::sayHowToResume);
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      scan.accept(progress);
    } catch (RuntimeException e) {
      progress.silent = Exit.of(e).code == Exit.DONE || e instanceof InvalidCursorException;
      throw e;
    } finally {
      progress.bar.close();
      progress.sayHowToResume();
      Runtime.getRuntime().removeShutdownHook(onSignal);
    }
  }

  /** Notes that so many items are dealt with, and where a later run would go on. */
  void at(long items, Optional<String> next) {
    cursor = next;
    begun = true;
    long total = bar.getMax();
    bar.stepTo(total <= 0 ? items : next.isEmpty() ? total : Math.min(items, total - 1));
  }

  private void show(String line) {
    if (begun && !silent && !line.equals(shown)) {
      shown = line;
      terminal.status(line);
    }
  }

  private void sayHowToResume() {
    if (!silent) {
      cursor.ifPresent(
          text -> terminal.say("To go on from here, run it again with --cursor=" + text));
    }
    silent = true;
  }
}
