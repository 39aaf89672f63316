package dev.headway.contract;

import dev.headway.port.Add;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.JournalStore;
import dev.headway.port.ListedConversation;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one request to a port, without its timeout. There is one record for each request
 * method, named after it. {@link VersionStore#head} counts as {@link HeadsCall}.
 *
 * @param <R> what the method returns
 */
public sealed interface PortCall<R> {
  /** Makes this call on {@code storage}. */
  R makeOn(Storage storage, Duration timeout);

  /** Returns how many items a batch method was given, and 1 for any other method. */
  default int batchSize() {
    return 1;
  }

  /** Returns the method's name, for display. */
  default String label() {
    String name = getClass().getSimpleName().replaceFirst("Call$", "");
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /**
   * A call that can change what is stored.
   *
   * @param <R> what the method returns
   */
  sealed interface Mutation<R> extends PortCall<R> {}

  /** A call of {@link VersionStore#heads}. */
  record HeadsCall(List<RecordKey> keys) implements PortCall<List<Head>> {
    @Override
    public List<Head> makeOn(Storage storage, Duration timeout) {
      return storage.versions().heads(keys, timeout);
    }

    @Override
    public int batchSize() {
      return keys.size();
    }
  }

  /** A call of {@link VersionStore#commit}. */
  record CommitCall(List<Commit> commits) implements Mutation<CommitResult> {
    @Override
    public CommitResult makeOn(Storage storage, Duration timeout) {
      return storage.versions().commit(commits, timeout);
    }

    @Override
    public int batchSize() {
      return commits.size();
    }
  }

  /** A call of {@link JournalStore#add}. */
  record AddCall(Add add) implements Mutation<CommitResult> {
    @Override
    public CommitResult makeOn(Storage storage, Duration timeout) {
      return storage.versions().journals().orElseThrow().add(add, timeout);
    }

    @Override
    public int batchSize() {
      return add.addition().parts().size();
    }
  }

  /** A call of {@link JournalStore#trim}. */
  record TrimCall(Trim trim) implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.versions().journals().orElseThrow().trim(trim, timeout);
    }
  }

  /** A call of {@link JournalStore#fence}. */
  record FenceCall(RecordKey key, long turn) implements Mutation<Head> {
    @Override
    public Head makeOn(Storage storage, Duration timeout) {
      return storage.versions().journals().orElseThrow().fence(key, turn, timeout);
    }
  }

  /** A call of {@link JournalStore#markedClaim}. */
  record MarkedClaimCall(RecordKey key) implements Mutation<Head> {
    @Override
    public Head makeOn(Storage storage, Duration timeout) {
      return storage.versions().journals().orElseThrow().markedClaim(key, timeout);
    }
  }

  /** A call of {@link VersionStore#claim}. */
  record ClaimCall(RecordKey key) implements Mutation<Head> {
    @Override
    public Head makeOn(Storage storage, Duration timeout) {
      return storage.versions().claim(key, timeout);
    }
  }

  /** A call of {@link VersionStore#versions}. */
  record VersionsCall(RecordKey key, long first, long last, int limit)
      implements PortCall<Slice<StoredVersion, Long>> {
    @Override
    public Slice<StoredVersion, Long> makeOn(Storage storage, Duration timeout) {
      return storage.versions().versions(key, first, last, limit, timeout);
    }

    /** Returns the same call with another limit. */
    public VersionsCall withLimit(int other) {
      return new VersionsCall(key, first, last, other);
    }
  }

  /** A call of {@link VersionStore#version}. */
  record VersionCall(RecordKey key, long number) implements PortCall<Optional<StoredVersion>> {
    @Override
    public Optional<StoredVersion> makeOn(Storage storage, Duration timeout) {
      return storage.versions().version(key, number, timeout);
    }
  }

  /** A call of {@link VersionStore#markers}. */
  record MarkersCall(RecordKey key, Set<String> requestIds) implements PortCall<List<Marker>> {
    @Override
    public List<Marker> makeOn(Storage storage, Duration timeout) {
      return storage.versions().markers(key, requestIds, timeout);
    }
  }

  /** A call of {@link VersionStore#allMarkers}. */
  record AllMarkersCall(RecordKey key, @Nullable String after, int limit)
      implements PortCall<Slice<Marker, String>> {
    @Override
    public Slice<Marker, String> makeOn(Storage storage, Duration timeout) {
      return storage.versions().allMarkers(key, after, limit, timeout);
    }
  }

  /** A call of {@link VersionStore#missing}. */
  record MissingCall(List<Entry> entries) implements PortCall<List<Entry>> {
    @Override
    public List<Entry> makeOn(Storage storage, Duration timeout) {
      return storage.versions().missing(entries, timeout);
    }

    @Override
    public int batchSize() {
      return entries.size();
    }
  }

  /** A call of {@link VersionStore#write}. */
  record WriteCall(List<Entry> entries) implements Mutation<List<Entry>> {
    @Override
    public List<Entry> makeOn(Storage storage, Duration timeout) {
      return storage.versions().write(entries, timeout);
    }

    @Override
    public int batchSize() {
      return entries.size();
    }
  }

  /** A call of {@link VersionStore#delete}. */
  record DeleteCall(List<ItemId> ids) implements Mutation<List<ItemId>> {
    @Override
    public List<ItemId> makeOn(Storage storage, Duration timeout) {
      return storage.versions().delete(ids, timeout);
    }

    @Override
    public int batchSize() {
      return ids.size();
    }
  }

  /** A call of {@link VersionStore#query}. */
  record QueryCall(IndexRange range, @Nullable Attributes after, int limit)
      implements PortCall<Slice<IndexHit, Attributes>> {
    @Override
    public Slice<IndexHit, Attributes> makeOn(Storage storage, Duration timeout) {
      return storage.versions().query(range, after, limit, timeout);
    }

    /** Returns the same call with another limit. */
    public QueryCall withLimit(int other) {
      return new QueryCall(range, after, other);
    }
  }

  /** A call of {@link VersionStore#scan}. */
  record ScanCall(RecordKey.Kind kind, String type, @Nullable Attributes after, int limit)
      implements PortCall<Slice<RecordKey, Attributes>> {
    @Override
    public Slice<RecordKey, Attributes> makeOn(Storage storage, Duration timeout) {
      return storage.versions().scan(kind, type, after, limit, timeout);
    }
  }

  /** A call of {@link VersionStore#items}. */
  record ItemsCall(ScanRange range, @Nullable Attributes after, int limit)
      implements PortCall<ScannedItem.Batch> {
    @Override
    public ScannedItem.Batch makeOn(Storage storage, Duration timeout) {
      return storage.versions().items(range, after, limit, timeout);
    }
  }

  /** A call of {@link ReportStore#put}. */
  record PutCall(StoredReport report) implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.versions().put(report, timeout);
    }
  }

  /** A call of {@link ReportStore#reports}. */
  record ReportsCall(RecordKey key, Place first, Place last, @Nullable Attributes after, int limit)
      implements PortCall<Slice<StoredReport, Attributes>> {
    @Override
    public Slice<StoredReport, Attributes> makeOn(Storage storage, Duration timeout) {
      return storage.versions().reports(key, first, last, after, limit, timeout);
    }

    /** Returns the same call with another limit. */
    public ReportsCall withLimit(int other) {
      return new ReportsCall(key, first, last, after, other);
    }
  }

  /** A call of {@link ConversationIndex#touch}. */
  record TouchCall(RecordKey key, String owner, Instant time, Instant cutoff)
      implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.conversations().touch(key, owner, time, cutoff, timeout);
    }
  }

  /** A call of {@link ConversationIndex#resetActivity}. */
  record ResetActivityCall(RecordKey key, Summary seen, Instant time) implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.conversations().resetActivity(key, seen, time, timeout);
    }
  }

  /** A call of {@link ConversationIndex#list}. */
  record ListCall(ConversationGroup group, @Nullable Attributes after, int limit)
      implements PortCall<Slice<ListedConversation, Attributes>> {
    @Override
    public Slice<ListedConversation, Attributes> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().list(group, after, limit, timeout);
    }
  }

  /** A call of {@link ConversationIndex#inShard}. */
  record InShardCall(RecordKey key, Summary seen) implements PortCall<List<ListedConversation>> {
    @Override
    public List<ListedConversation> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().inShard(key, seen, timeout);
    }
  }

  /** A call of {@link ConversationIndex#messages}. */
  record MessagesCall(RecordKey key, long first, long last, int limit)
      implements PortCall<Slice<StoredMessage, Long>> {
    @Override
    public Slice<StoredMessage, Long> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().messages(key, first, last, limit, timeout);
    }

    /** Returns the same call with another limit. */
    public MessagesCall withLimit(int other) {
      return new MessagesCall(key, first, last, other);
    }
  }

  /** A call of {@link ConversationIndex#artifacts}. */
  record ArtifactsCall(RecordKey key, @Nullable String after, int limit)
      implements PortCall<Slice<StoredVersion, String>> {
    @Override
    public Slice<StoredVersion, String> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().artifacts(key, after, limit, timeout);
    }
  }

  /** A call of {@link ConversationIndex#purge}. */
  record PurgeCall(RecordKey key) implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.conversations().purge(key, timeout);
    }
  }

  /** A call of {@link ConversationIndex#checkpoint}. */
  record CheckpointCall(StoredMessage message) implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      return storage.conversations().checkpoint(message, timeout);
    }
  }

  /** A call of {@link ConversationIndex#putPart}, which gives true. */
  record PutPartCall(ItemId.OfPart part, Value.Bytes data, long expiresAt)
      implements Mutation<Boolean> {
    @Override
    public Boolean makeOn(Storage storage, Duration timeout) {
      storage.conversations().putPart(part, data.value(), expiresAt, timeout);
      return true;
    }
  }

  /** A call of {@link ConversationIndex#part}. */
  record PartCall(ItemId.OfPart part) implements PortCall<Optional<byte[]>> {
    @Override
    public Optional<byte[]> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().part(part, timeout);
    }
  }

  /** A call of {@link ConversationIndex#nextUpload}. */
  record NextUploadCall(RecordKey key, String after) implements PortCall<Optional<Upload>> {
    @Override
    public Optional<Upload> makeOn(Storage storage, Duration timeout) {
      return storage.conversations().nextUpload(key, after, timeout);
    }
  }
}
