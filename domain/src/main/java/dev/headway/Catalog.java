package dev.headway;

import static java.util.Objects.requireNonNull;

import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.engine.Engine;
import dev.headway.engine.conversations.StoredConversations;
import dev.headway.engine.heads.OwnTypes;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.indexes.Indexing;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.records.StoredRecords;
import dev.headway.engine.timelines.CurrentState;
import dev.headway.engine.timelines.StoredTimeline;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.state.Codec;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** What the handles of one instance have declared. */
final class Catalog {
  private record TypeName(RecordKey.Kind kind, String name) {}

  private final Engine engine;
  private final RequiredIndexes required;
  private final Map<TypeName, IndexedType> types = new ConcurrentHashMap<>();
  private final AtomicReference<Needs> needs = new AtomicReference<>(Needs.NONE);

  Catalog(Engine engine, RequiredIndexes required) {
    this.required = required;
    this.engine = engine;
  }

  <T> Records<T> records(String type, Codec<T> codec, RecordOptions<T> options) {
    Records<T> records =
        new StoredRecords<>(type(RecordKey.Kind.RECORD, type, StoredVersion::time), codec, options);
    need(options.indexes(), options.maxAge().isPresent());
    return records;
  }

  <T> Timeline<T> timeline(String type, Codec<T> codec, TimelineOptions<T> options) {
    Timeline<T> timeline =
        new StoredTimeline<>(
            type(RecordKey.Kind.TIMELINE, type, CurrentState::timeOf), codec, options);
    need(options.indexes(), options.maxAge().isPresent());
    return timeline;
  }

  <M> Conversations<M> conversations(Codec<M> codec, ConversationOptions<M> options) {
    needs.accumulateAndGet(new Needs(Map.of(), true, options.adminShards() > 0, false), Needs::and);
    return new StoredConversations<>(
        engine,
        required.of(RecordKey.Kind.CONVERSATION, RecordKey.CONVERSATION_TYPE),
        codec,
        options);
  }

  Needs needs() {
    return requireNonNull(needs.get());
  }

  private IndexedType type(
      RecordKey.Kind kind, String name, Function<StoredVersion, Instant> timeOf) {
    if (OwnTypes.contains(name)) {
      throw new InvalidInputException(
          name + ": the library has this type name; choose another", null);
    }
    return types.computeIfAbsent(
        new TypeName(kind, RecordKey.checkType(kind, name)),
        absent ->
            new IndexedType(
                engine,
                kind,
                name,
                new Indexing(engine.store()::reserves),
                required.of(kind, name),
                timeOf));
  }

  private <T> void need(List<Index<T>> indexes, boolean expiry) {
    Map<IndexRef, Boolean> refs = new HashMap<>();
    indexes.forEach(index -> refs.put(index.ref(), index.holdsState()));
    needs.accumulateAndGet(new Needs(refs, false, false, expiry), Needs::and);
  }
}
