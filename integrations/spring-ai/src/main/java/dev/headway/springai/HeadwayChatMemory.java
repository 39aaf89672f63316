package dev.headway.springai;

import static java.util.Objects.requireNonNull;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryBuilder;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import dev.headway.chatmemory.WindowMemory;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.Message;
import org.springframework.util.Assert;

/**
 * Spring AI's chat memory on Headway's conversations. The model sees what {@link
 * MessageWindowChatMemory} would show, and the whole transcript stays in its owner's inbox.
 * Thread-safe; concurrent adds lose nothing.
 *
 * <pre>{@code
 * client.prompt("Where to?").advisors(memory.conversation("ann", "default")).stream().content();
 * }</pre>
 *
 * <p>Every call needs an owner. It comes with an id from {@link #conversationId}, which is right on
 * any thread. For any other id it comes from {@link Builder#currentOwner}, which is never asked
 * inside a Reactor pipeline. A call without an owner throws {@link InvalidInputException}; the
 * store's failures are other {@link HeadwayException}s.
 */
public final class HeadwayChatMemory implements ChatMemory {
  private final WindowMemory<Message> memory;
  private final CurrentOwner currentOwner;
  private final EncryptedIds ids = new EncryptedIds();

  private HeadwayChatMemory(WindowMemory<Message> memory, CurrentOwner currentOwner) {
    this.memory = memory;
    this.currentOwner = currentOwner;
  }

  /**
   * Returns a builder. Build the memory before {@link Headway#ensureTable}, which adds its index.
   */
  public static Builder builder(Headway headway) {
    return new Builder(headway);
  }

  /** Returns what makes a request's memory advisor use that owner's memory. */
  public Consumer<ChatClient.AdvisorSpec> conversation(String owner, String id) {
    String conversationId = conversationId(owner, id);
    return advisors -> advisors.param(CONVERSATION_ID, conversationId);
  }

  /**
   * Like {@link #conversation(String, String)}, for the current owner. That is asked for now, on
   * the caller's thread, so the request may be streamed.
   */
  public Consumer<ChatClient.AdvisorSpec> conversation(String id) {
    return conversation(currentOwner.get(), id);
  }

  /**
   * Returns the id that names an owner's memory in this object's methods. It is encrypted, so an id
   * that a user makes up cannot pass for one, and a trace shows no owner. It holds only for this
   * object: do not store it or hand it out.
   */
  public String conversationId(String owner, String id) {
    return ids.seal(new MemoryKey(owner, id));
  }

  /** Returns the conversations behind this memory. */
  public Transcripts<Message> transcripts() {
    return memory.transcripts();
  }

  @Override
  public void add(String conversationId, List<Message> messages) {
    Assert.notNull(messages, "the messages are null; pass a list");
    Assert.noNullElements(messages, "a message is null; leave it out");
    memory.add(key(conversationId), messages);
  }

  /** Returns the window, which is empty for an unknown id. */
  @Override
  public List<Message> get(String conversationId) {
    return memory.messages(key(conversationId));
  }

  /** Removes all messages, from the transcript too. The conversation goes on, with its title. */
  @Override
  public void clear(String conversationId) {
    memory.clear(key(conversationId));
  }

  private MemoryKey key(String conversationId) {
    Assert.hasText(conversationId, "the conversation id is missing; name one for each call");
    Optional<MemoryKey> named = ids.open(conversationId);
    named.ifPresent(key -> currentOwner.checkNotOther(key.owner()));
    return named.orElseGet(() -> new MemoryKey(currentOwner.get(), conversationId));
  }

  /** The settings of a {@link HeadwayChatMemory}. */
  public static final class Builder extends MemoryBuilder<Message, Builder> {
    private CurrentOwner currentOwner = new CurrentOwner(null);

    private Builder(Headway headway) {
      super(headway);
    }

    /**
     * Sets what names the owner of the calling thread, or gives null if there is none. It is asked
     * anew for each call, and a call that names another owner is refused.
     */
    public Builder currentOwner(Supplier<@Nullable String> owner) {
      this.currentOwner = new CurrentOwner(requireNonNull(owner, "owner"));
      return this;
    }

    /** Returns the memory. Keep one for the application: it caches what saves requests. */
    public HeadwayChatMemory build() {
      return new HeadwayChatMemory(memory(SpringAi::new), currentOwner);
    }

    @Override
    protected Builder self() {
      return this;
    }
  }
}
