package dev.headway.chatmemory;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Snapshot;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The conversations behind a chat memory: for an inbox, and to read or change whole transcripts.
 * Thread-safe.
 *
 * <p>A conversation's id is never reused, so a memory whose conversation was deleted, erased or
 * idle beyond its retention goes on in a new one. Ids that start with {@code memory-} belong to
 * chat memories.
 *
 * @param <M> the framework's message type
 */
public final class Transcripts<M> {
  private static final ConversationAttribute<String> MEMORY_ID =
      ConversationAttribute.of("memoryId", String.class, "");
  private static final int MAX_STARTS = 3;

  private final String framework;
  private final Conversations<M> conversations;

  /** The same without retention, which sees idle ones too. */
  private final Conversations<M> unexpiring;

  private final MemoryCache<M> cache;

  /** The generation that a memory is in, and its conversation if that has been started. */
  private record Current<M>(long generation, Optional<Snapshot<M>> snapshot) {}

  Transcripts(
      String framework,
      Conversations<M> conversations,
      Conversations<M> unexpiring,
      MemoryCache<M> cache) {
    this.unexpiring = unexpiring;
    this.framework = framework;
    this.conversations = conversations;
    this.cache = cache;
  }

  /** Returns everyone's conversations, for upkeep. */
  public Conversations<M> conversations() {
    return conversations;
  }

  /** Returns an owner's inbox, whose messages are the framework's. */
  public Inbox<M> inbox(String owner) {
    return conversations.of(owner);
  }

  /** Returns a memory's conversation; empty if it has none yet, or none any more. */
  public Optional<Conversation> find(MemoryKey key) {
    return snapshot(key).map(Snapshot::conversation);
  }

  /** Returns a memory's conversation, and starts it with that title if there is none. */
  public Conversation findOrStart(MemoryKey key, String title) {
    return open(key, title).conversation();
  }

  /** Returns the memory that a conversation belongs to; empty if it is none of this framework's. */
  public Optional<MemoryKey> keyOf(Conversation conversation) {
    return Optional.of(conversation.get(MEMORY_ID))
        .filter(id -> !id.isBlank())
        .map(id -> new MemoryKey(conversation.owner(), id))
        .filter(key -> conversation.id().startsWith(prefix(key)));
  }

  Optional<Snapshot<M>> snapshot(MemoryKey key) {
    return current(key).snapshot;
  }

  Snapshot<M> open(MemoryKey key, String title) {
    Inbox<M> inbox = inbox(key.owner());
    for (int attempt = 1; ; attempt++) {
      Current<M> current = current(key);
      if (current.snapshot.isPresent()) {
        return current.snapshot.get();
      }
      String id = prefix(key) + current.generation;
      try {
        if (current.generation > 0) {
          endForGood(key, current.generation - 1);
        }
        return new Snapshot<>(
            inbox.start(id, title, MEMORY_ID.set(key.id())),
            inbox.messages(id),
            OptionalLong.of(0));
      } catch (AlreadyExistsException | OutcomeUnknownException e) {
        // Whoever has started it, the next read finds it.
        if (attempt == MAX_STARTS) {
          throw e;
        }
      }
    }
  }

  /**
   * One that is only idle would come back under a longer retention, and the memory would have two
   * conversations.
   */
  private void endForGood(MemoryKey key, long generation) {
    try {
      unexpiring.of(key.owner()).delete(prefix(key) + generation);
    } catch (NotFoundException deletedAlready) {
      // That is the usual way for a generation to end.
    }
  }

  private Current<M> current(MemoryKey key) {
    Inbox<M> inbox = inbox(key.owner());
    String prefix = prefix(key);
    long known = cache.get(key).generation();
    Optional<Snapshot<M>> snapshot = inbox.snapshot(prefix + known);
    if (snapshot.isPresent() || !inbox.isTaken(prefix + known)) {
      return new Current<>(known, snapshot);
    }
    long last = lastTaken(inbox, prefix, known);
    // Read even if it is the known one, which may have been started since the first read.
    snapshot = inbox.snapshot(prefix + last);
    long generation = snapshot.isPresent() ? last : last + 1;
    cache.update(key, entry -> entry.inGeneration(generation));
    return new Current<>(generation, snapshot);
  }

  /** Generations are taken in order, so doubling and halving finds the last in few reads. */
  private static long lastTaken(Inbox<?> inbox, String prefix, long taken) {
    long last = taken;
    long step = 1;
    for (; inbox.isTaken(prefix + (last + step)); step *= 2) {
      last += step;
    }
    for (step /= 2; step > 0; step /= 2) {
      last += inbox.isTaken(prefix + (last + step)) ? step : 0;
    }
    return last;
  }

  /** A digest, because an id outlives an erase. */
  private String prefix(MemoryKey key) {
    List<Value.Text> parts =
        Stream.of(framework, key.owner(), key.id()).map(Value.Text::new).toList();
    return MemoryKey.CONVERSATION_PREFIX + Digests.of(new Value.ListOf(parts)) + "-";
  }
}
