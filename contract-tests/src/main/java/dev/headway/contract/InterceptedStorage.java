package dev.headway.contract;

import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.AllMarkersCall;
import dev.headway.contract.PortCall.ArtifactsCall;
import dev.headway.contract.PortCall.CheckpointCall;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.FenceCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.InShardCall;
import dev.headway.contract.PortCall.ListCall;
import dev.headway.contract.PortCall.MarkedClaimCall;
import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.NextUploadCall;
import dev.headway.contract.PortCall.PartCall;
import dev.headway.contract.PortCall.PurgeCall;
import dev.headway.contract.PortCall.PutCall;
import dev.headway.contract.PortCall.PutPartCall;
import dev.headway.contract.PortCall.QueryCall;
import dev.headway.contract.PortCall.ReportsCall;
import dev.headway.contract.PortCall.ResetActivityCall;
import dev.headway.contract.PortCall.ScanCall;
import dev.headway.contract.PortCall.TouchCall;
import dev.headway.contract.PortCall.TrimCall;
import dev.headway.contract.PortCall.VersionCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.events.Event;
import dev.headway.port.Add;
import dev.headway.port.ChangeStream;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.JournalStore;
import dev.headway.port.ListedConversation;
import dev.headway.port.Marker;
import dev.headway.port.Needs;
import dev.headway.port.RecordKey;
import dev.headway.port.ScanRange;
import dev.headway.port.ScannedItem;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.port.Trim;
import dev.headway.port.Upload;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Storage that turns each request into a {@link PortCall} and gives it to a handler. Whatever is
 * not a request is answered by the real storage, unless a setter here has replaced it. Where the
 * real storage gives another one for {@link #metered}, the copy keeps the settings of that moment.
 */
public class InterceptedStorage implements Storage, VersionStore, JournalStore, ConversationIndex {
  private final Storage real;
  private final PortHandler handler;
  private volatile @Nullable HistoryMode historyMode;
  private volatile @Nullable ChronoUnit timePrecision;

  /** Puts {@code handler} in front of {@code real}. */
  public InterceptedStorage(Storage real, PortHandler handler) {
    this.real = real;
    this.handler = handler;
  }

  /** Replaces the real storage's history mode. */
  public void setHistoryMode(HistoryMode mode) {
    historyMode = mode;
  }

  /** Replaces the real storage's time precision. */
  public void setTimePrecision(ChronoUnit precision) {
    timePrecision = precision;
  }

  @Override
  public VersionStore versions() {
    return this;
  }

  @Override
  public Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return handle(new VersionsCall(key, first, last, limit), timeout);
  }

  @Override
  public ConversationIndex conversations() {
    return this;
  }

  /** The stream's requests are not intercepted. */
  @Override
  public Optional<ChangeStream> changes() {
    return real.changes();
  }

  @Override
  public void prepare(Needs needs) {
    real.prepare(needs);
  }

  @Override
  public InstantSource clock() {
    return real.clock();
  }

  @Override
  public void syncClock(Duration timeout) {
    real.syncClock(timeout);
  }

  @Override
  public Storage metered(Consumer<Event.CapacityConsumed> meter) {
    Storage metered = real.metered(meter);
    if (metered.equals(real)) {
      return this;
    }
    InterceptedStorage copy = new InterceptedStorage(metered, handler);
    copy.historyMode = historyMode;
    copy.timePrecision = timePrecision;
    return copy;
  }

  @Override
  public HistoryMode historyMode() {
    return Objects.requireNonNullElseGet(historyMode, () -> real.versions().historyMode());
  }

  @Override
  public ChronoUnit timePrecision() {
    return Objects.requireNonNullElseGet(timePrecision, () -> real.versions().timePrecision());
  }

  @Override
  public boolean reserves(String attribute) {
    return real.versions().reserves(attribute);
  }

  @Override
  public Attributes positionOf(StoredReport report) {
    return real.versions().positionOf(report);
  }

  @Override
  public List<Head> heads(List<RecordKey> keys, Duration timeout) {
    return handle(new HeadsCall(keys), timeout);
  }

  @Override
  public CommitResult commit(List<Commit> commits, Duration timeout) {
    return handle(new CommitCall(commits), timeout);
  }

  @Override
  public Optional<JournalStore> journals() {
    return real.versions().journals().map(any -> this);
  }

  @Override
  public CommitResult add(Add add, Duration timeout) {
    return handle(new AddCall(add), timeout);
  }

  @Override
  public boolean trim(Trim trim, Duration timeout) {
    return handle(new TrimCall(trim), timeout);
  }

  @Override
  public Head fence(RecordKey key, long turn, Duration timeout) {
    return handle(new FenceCall(key, turn), timeout);
  }

  @Override
  public Head markedClaim(RecordKey key, Duration timeout) {
    return handle(new MarkedClaimCall(key), timeout);
  }

  @Override
  public Head claim(RecordKey key, Duration timeout) {
    return handle(new ClaimCall(key), timeout);
  }

  @Override
  public Optional<StoredVersion> version(RecordKey key, long number, Duration timeout) {
    return handle(new VersionCall(key, number), timeout);
  }

  @Override
  public List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout) {
    return handle(new MarkersCall(key, requestIds), timeout);
  }

  @Override
  public Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return handle(new AllMarkersCall(key, after, limit), timeout);
  }

  @Override
  public List<Entry> missing(List<Entry> entries, Duration timeout) {
    return handle(new MissingCall(entries), timeout);
  }

  @Override
  public List<Entry> write(List<Entry> entries, Duration timeout) {
    return handle(new WriteCall(entries), timeout);
  }

  @Override
  public List<ItemId> delete(List<ItemId> ids, Duration timeout) {
    return handle(new DeleteCall(ids), timeout);
  }

  @Override
  public Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return handle(new QueryCall(range, after, limit), timeout);
  }

  @Override
  public Slice<RecordKey, Attributes> scan(
      RecordKey.Kind kind, String type, @Nullable Attributes after, int limit, Duration timeout) {
    return handle(new ScanCall(kind, type, after, limit), timeout);
  }

  @Override
  public ScannedItem.Batch items(
      ScanRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return handle(new PortCall.ItemsCall(range, after, limit), timeout);
  }

  @Override
  public boolean put(StoredReport report, Duration timeout) {
    return handle(new PutCall(report), timeout);
  }

  @Override
  public Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    return handle(new ReportsCall(key, first, last, after, limit), timeout);
  }

  @Override
  public boolean touch(
      RecordKey key, String owner, Instant time, Instant cutoff, Duration timeout) {
    return handle(new TouchCall(key, owner, time, cutoff), timeout);
  }

  @Override
  public boolean resetActivity(RecordKey key, Summary seen, Instant time, Duration timeout) {
    return handle(new ResetActivityCall(key, seen, time), timeout);
  }

  @Override
  public Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit, Duration timeout) {
    return handle(new ListCall(group, after, limit), timeout);
  }

  @Override
  public List<ListedConversation> inShard(RecordKey key, Summary seen, Duration timeout) {
    return handle(new InShardCall(key, seen), timeout);
  }

  @Override
  public Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return handle(new MessagesCall(key, first, last, limit), timeout);
  }

  @Override
  public Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return handle(new ArtifactsCall(key, after, limit), timeout);
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    return handle(new PurgeCall(key), timeout);
  }

  @Override
  public boolean checkpoint(StoredMessage message, Duration timeout) {
    return handle(new CheckpointCall(message), timeout);
  }

  @Override
  public void putPart(ItemId.OfPart part, byte[] data, long expiresAt, Duration timeout) {
    var unused = handle(new PutPartCall(part, new Value.Bytes(data), expiresAt), timeout);
  }

  @Override
  public Optional<byte[]> part(ItemId.OfPart part, Duration timeout) {
    return handle(new PartCall(part), timeout);
  }

  @Override
  public Optional<Upload> nextUpload(RecordKey key, String after, Duration timeout) {
    return handle(new NextUploadCall(key, after), timeout);
  }

  private <R> R handle(PortCall<R> call, Duration timeout) {
    return handler.handle(new PortRequest<>(call, timeout, real));
  }
}
