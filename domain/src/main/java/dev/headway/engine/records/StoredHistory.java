package dev.headway.engine.records;

import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.records.History;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A record's versions as a list. */
final class StoredHistory<T> extends Pager<Version<T>> implements History<T> {
  private final RecordType<T> type;
  private final RecordKey key;
  private final Consumer<Deadline> access;
  private final Span span;
  private final Instant from;
  private final Instant to;

  StoredHistory(
      RecordType<T> type,
      RecordKey key,
      Consumer<Deadline> access,
      Span span,
      Instant from,
      Instant to) {
    super(type.engine.timing());
    this.type = type;
    this.key = key;
    this.access = access;
    this.span = span;
    this.from = from;
    this.to = to;
  }

  @Override
  public History<T> oldestFirst() {
    return new StoredHistory<>(type, key, access, span.descending(false), from, to);
  }

  @Override
  public History<T> newestFirst() {
    return new StoredHistory<>(type, key, access, span.descending(true), from, to);
  }

  @Override
  public History<T> range(long low, long high) {
    checkRange(key, low, high);
    return new StoredHistory<>(type, key, access, span.within(low, high), from, to);
  }

  @Override
  public History<T> between(Instant start, Instant end) {
    checkRange(key, start, end);
    return new StoredHistory<>(
        type, key, access, span, start.isAfter(from) ? start : from, end.isBefore(to) ? end : to);
  }

  @Override
  protected String scope() {
    boolean timed = !from.equals(Instant.MIN) || !to.equals(Instant.MAX);
    return key + " history (" + span + (timed ? ", " + from + " to " + to : "") + ")";
  }

  @Override
  protected Slice<Version<T>, Attributes> read(
      @Nullable Attributes position, PageLimit limit, Deadline deadline) {
    access.accept(deadline);
    VersionSequence versions = new VersionSequence(type.engine, key);
    Span wanted = position == null ? withinTimes(versions, deadline) : span.at(position);
    return versions.read(wanted, limit, type, deadline).map(version -> version, Span::toPosition);
  }

  private Span withinTimes(VersionSequence versions, Deadline deadline) {
    if (from.equals(Instant.MIN) && to.equals(Instant.MAX)) {
      return span;
    }
    Head head = versions.head(deadline);
    long before =
        from.equals(Instant.MIN) ? 0 : versions.lastAt(head, from.minusNanos(1), deadline);
    return span.within(before + 1, versions.lastAt(head, to, deadline));
  }
}
