package dev.headway.chatmemory;

import static java.util.Objects.requireNonNull;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Snapshot;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.state.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Message windows over conversations, for an integration to wrap. Thread-safe.
 *
 * <p>The framework's own memory decides what each add evicts. The numbers of what stays are stored
 * in the commit that posts the messages.
 *
 * <p>Methods throw {@link HeadwayException}s. After an {@link OutcomeUnknownException}, which comes
 * only if the store is still out of reach when the write is settled, the messages may be stored.
 *
 * @param <M> the framework's message type
 */
public final class WindowMemory<M> {
  /** After so many conflicts an add is posted without a condition, so that it cannot starve. */
  private static final int MAX_CONFLICTS = 3;

  private final Framework<M> framework;
  private final Labels<M> labels;
  private final MemoryCache<M> cache;
  private final Transcripts<M> transcripts;
  private final WindowReader<M> reader;

  WindowMemory(
      Framework<M> framework,
      Conversations<M> conversations,
      Conversations<M> unexpiring,
      Labels<M> labels) {
    this.framework = framework;
    this.labels = labels;
    this.cache = new MemoryCache<>(framework::text);
    this.transcripts = new Transcripts<>(framework.name(), conversations, unexpiring, cache);
    this.reader = new WindowReader<>(framework);
  }

  /** Returns the conversations behind the memories. */
  public Transcripts<M> transcripts() {
    return transcripts;
  }

  /** Returns what the model sees, by a strongly consistent read. An unknown memory is empty. */
  public List<M> messages(MemoryKey key) {
    List<M> finished =
        transcripts.snapshot(key).stream()
            .flatMap(snapshot -> read(key, snapshot).messages().stream())
            .filter(Numbered::finished)
            .map(Numbered::message)
            .toList();
    return new ArrayList<>(framework.show(finished));
  }

  /**
   * Adds messages, up to {@link NewMessages#MAX} in each commit.
   *
   * @throws NotFoundException if they answer a question whose conversation has been deleted or
   *     erased since
   */
  public void add(MemoryKey key, List<M> messages) {
    List<M> copies = copies(messages);
    for (int from = 0; from < copies.size(); from += NewMessages.MAX) {
      addPost(key, copies.subList(from, Math.min(from + NewMessages.MAX, copies.size())));
    }
    if (copies.stream().anyMatch(this::endsTurn)) {
      cache.update(key, entry -> entry.withAsked(null));
    }
  }

  /**
   * Adds a system message, for a framework that ignores one which the window has already. Finding
   * that out takes one read, and later reads need not fetch the message.
   */
  public void addSystem(MemoryKey key, M system) {
    M copy = copies(List.of(system)).get(0);
    Snapshot<M> snapshot = transcripts.snapshot(key).orElse(null);
    if (snapshot != null) {
      Conversation conversation = snapshot.conversation();
      WindowMark mark = WindowMark.of(conversation);
      boolean repeated =
          mark.last() == conversation.messageCount() && mark.hasSystem(framework, copy, snapshot);
      cache.update(
          key,
          entry -> {
            Window<M> window = entry.window();
            return entry
                .withWindow(window != null && window.matches(conversation) ? window : null)
                .withRepeated(repeated ? copy : null);
          });
      if (repeated) {
        return;
      }
    }
    addPost(key, List.of(copy));
  }

  /** Replaces the window. Messages that it did not have are posted; the transcript loses none. */
  public void set(MemoryKey key, List<M> messages) {
    List<M> wanted = copies(messages);
    Window<M> before = read(key, transcripts.open(key, labels.title(wanted)));
    WindowWriter<M> writer = writer(key, before.id());
    title(writer, before, wanted);

    List<Numbered<M>> unused = new ArrayList<>(before.messages());
    List<Numbered<M>> stored = new ArrayList<>();
    List<M> fresh = new ArrayList<>();
    for (M message : wanted) {
      int index = Numbered.messages(unused).indexOf(message);
      if (index < 0) {
        fresh.add(message);
      } else {
        stored.add(new Numbered<>(unused.remove(index).number(), message, true));
      }
    }
    for (; fresh.size() > NewMessages.MAX; fresh = fresh.subList(NewMessages.MAX, fresh.size())) {
      List<M> post = fresh.subList(0, NewMessages.MAX);
      long last = writer.append(post);
      Numbered.unposted(post).forEach(each -> stored.add(each.posted(last)));
    }
    cache.update(key, entry -> entry.withWindow(null));
    writer.replace(
        fresh,
        Numbered.find(framework.show(wanted), stored, Numbered.unposted(fresh)),
        before.checked());
  }

  /** Removes all messages, from the transcript too. The conversation goes on, with its title. */
  public void clear(MemoryKey key) {
    cache.update(key, entry -> entry.withWindow(null).withRepeated(null));
    try {
      transcripts.find(key).ifPresent(conversation -> writer(key, conversation.id()).clear());
    } catch (NotFoundException ended) {
      // It was deleted after the read, so the memory is empty as well.
    }
  }

  private void addPost(MemoryKey key, List<M> messages) {
    Window<M> cached = cache.get(key).window();
    // Only a fresh read may show that there is nothing to write.
    if (cached != null && tryAdd(key, cached, messages) == Outcome.WRITTEN) {
      return;
    }
    for (int conflicts = 1; ; conflicts++) {
      Window<M> window = read(key, open(key, messages));
      Outcome outcome = tryAdd(key, window, messages);
      if (outcome != Outcome.CONFLICT) {
        return;
      }
      if (conflicts == MAX_CONFLICTS) {
        String id = open(key, messages).conversation().id();
        writer(key, id).append(messages);
        noteQuestion(key, id, messages);
        return;
      }
    }
  }

  /**
   * A reply must not start a conversation in the place of its question's, which its user has
   * deleted.
   */
  private Snapshot<M> open(MemoryKey key, List<M> messages) {
    String asked = cache.get(key).asked();
    if (asked == null
        || messages.stream()
            .map(framework::role)
            .anyMatch(role -> role == Framework.Role.USER || role == Framework.Role.SYSTEM)) {
      return transcripts.open(key, labels.title(messages));
    }
    Optional<Snapshot<M>> current =
        transcripts.snapshot(key).filter(snapshot -> snapshot.conversation().id().equals(asked));
    if (current.isEmpty()) {
      cache.update(key, entry -> entry.withAsked(null));
      throw new NotFoundException(
          "chat memory: the conversation was deleted or erased during this turn, so the reply is not stored; ask again",
          null);
    }
    return current.get();
  }

  private void noteQuestion(MemoryKey key, String id, List<M> messages) {
    if (messages.stream().anyMatch(message -> framework.role(message) == Framework.Role.USER)) {
      cache.update(key, entry -> entry.withAsked(id));
    }
  }

  private enum Outcome {
    WRITTEN,
    IGNORED,
    CONFLICT
  }

  private Outcome tryAdd(MemoryKey key, Window<M> before, List<M> messages) {
    List<M> after = framework.add(Numbered.messages(before.messages()), messages);
    List<M> post = messages.stream().filter(message -> !isIgnored(message, after)).toList();
    if (post.isEmpty()) {
      return Outcome.IGNORED;
    }
    WindowWriter<M> writer = writer(key, before.id());
    Optional<Window<M>> written;
    try {
      written =
          writer.addIfUnchanged(
              title(writer, before, post),
              post,
              Numbered.find(after, before.messages(), Numbered.unposted(post)));
    } catch (NotFoundException ended) {
      written = Optional.empty();
    }
    Window<M> outline = written.map(window -> window.outline(framework)).orElse(null);
    cache.update(key, entry -> entry.withWindow(outline));
    written.ifPresent(window -> noteQuestion(key, window.id(), post));
    return outline == null ? Outcome.CONFLICT : Outcome.WRITTEN;
  }

  /** Returns whether the framework has kept an equal system message in place of this one. */
  private boolean isIgnored(M message, List<M> window) {
    return framework.role(message) == Framework.Role.SYSTEM
        && window.contains(message)
        && window.stream().noneMatch(kept -> kept == message);
  }

  private boolean endsTurn(M message) {
    return framework.role(message) == Framework.Role.ASSISTANT && framework.toolCalls(message) == 0;
  }

  /** It comes before the post, so that an add which throws has added nothing. */
  private Window<M> title(WindowWriter<M> writer, Window<M> window, List<M> messages) {
    String title = window.titled() ? "" : labels.title(messages);
    if (title.isEmpty()) {
      return window;
    }
    writer.titleIfUntitled(title);
    return new Window<>(
        window.id(), true, window.last(), window.checked(), window.mark(), window.messages());
  }

  private Window<M> read(MemoryKey key, Snapshot<M> snapshot) {
    Window<M> window = reader.read(snapshot, cache.get(key).repeated());
    Window<M> outline = window.outline(framework);
    cache.update(key, entry -> entry.withWindow(outline));
    return window;
  }

  private WindowWriter<M> writer(MemoryKey key, String id) {
    return new WindowWriter<>(framework, transcripts.inbox(key.owner()), id);
  }

  /**
   * Returns messages as they will be read back: each its own object, which no caller can change.
   */
  private List<M> copies(List<M> messages) {
    Codec<M> codec = framework.codec();
    try {
      return messages.stream()
          .map(message -> codec.decode(codec.encode(requireNonNull(message, "message"))))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "chat memory: a message cannot be stored: " + e.getMessage(), e);
    }
  }
}
