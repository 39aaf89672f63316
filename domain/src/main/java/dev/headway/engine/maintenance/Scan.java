package dev.headway.engine.maintenance;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.Engine;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One run over the records of one type. */
public final class Scan {
  private static final int MAX_FINDINGS = 1000;

  /** Checks one record, and perhaps mends it. */
  @FunctionalInterface
  public interface Inspector {
    /** Returns what is wrong. It counts what more it reads in {@code rate}, which may wait. */
    List<Finding> inspect(RecordKey key, Head head, ReadRate rate);
  }

  private final Engine engine;
  private final RecordKey.Kind kind;
  private final String type;
  private final String scope;
  private final ScanOptions options;
  private final ReadRate rate;
  private final List<Finding> findings = new ArrayList<>();

  private long items;
  private long records;
  private long found;
  private long mended;

  /** Prepares a run. Its cursors fit only runs with the same {@code purpose}. */
  public Scan(
      Engine engine, RecordKey.Kind kind, String type, String purpose, ScanOptions options) {
    this.engine = engine;
    this.kind = kind;
    this.type = type;
    this.scope = purpose + " of " + kind.name().toLowerCase(Locale.ROOT) + " type " + type;
    this.options = options;
    this.rate = new ReadRate(engine.timing(), scope, options);
  }

  /** Runs until the table or the options' item budget ends. */
  public ScanReport run(Inspector inspector) {
    Attributes position = options.cursor().map(cursor -> Pager.open(scope, cursor)).orElse(null);
    while (true) {
      Attributes after = position;
      int size = rate.pageSize(Sizes.READ_BATCH);
      rate.count(size, 0);
      items += size;
      Slice<RecordKey, Attributes> slice =
          Pager.resuming(
              scope,
              after,
              () ->
                  engine.request(
                      scope,
                      engine.timing().deadline(),
                      timeout -> engine.store().scan(kind, type, after, size, timeout)));
      rate.owe(0, slice.readUnits());
      inspect(slice.items(), inspector);
      position = slice.resume();
      ScanReport report =
          new ScanReport(
              items,
              records,
              found,
              mended,
              findings,
              Optional.ofNullable(position).map(at -> OpaqueText.seal(scope, at)));
      options.progress().accept(report);
      if (position == null || rate.items() >= options.maxItems()) {
        return report;
      }
    }
  }

  /** Reads heads together; if one of them is damaged, one by one. */
  private void inspect(List<RecordKey> keys, Inspector inspector) {
    Map<RecordKey, Head> heads;
    try {
      heads = engine.heads(keys, engine.timing().deadline());
    } catch (DamagedDataException | LayoutMismatchException e) {
      if (keys.size() == 1) {
        note(unreadable(keys.get(0), e));
      } else {
        keys.forEach(key -> inspect(List.of(key), inspector));
      }
      return;
    }
    heads.forEach(
        (key, head) -> {
          rate.owe(0, ReadRate.units(head.state()));
          try {
            note(inspector.inspect(key, head, rate));
          } catch (NotFoundException erasedMeanwhile) {
            note(List.of());
          } catch (DamagedDataException
              | LayoutMismatchException
              | UnreadableStateException
              | InvalidInputException
              | FunctionFailedException e) {
            note(unreadable(key, e));
          }
        });
  }

  private void note(List<Finding> ofRecord) {
    records++;
    found += ofRecord.size();
    mended += ofRecord.stream().filter(Finding::mended).count();
    ofRecord.stream().limit(MAX_FINDINGS - findings.size()).forEach(findings::add);
  }

  private static List<Finding> unreadable(RecordKey key, HeadwayException error) {
    return List.of(new Finding(key.id(), Finding.Problem.UNREADABLE, error.getMessage(), false));
  }
}
