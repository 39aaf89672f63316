package dev.headway.chatmemory;

import static java.util.Objects.requireNonNull;

import dev.headway.Headway;
import dev.headway.conversations.ConversationOptions;
import dev.headway.errors.InvalidInputException;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * The settings that the chat memories of all frameworks have.
 *
 * @param <M> the framework's message type
 * @param <B> the framework's builder
 */
public abstract class MemoryBuilder<M, B extends MemoryBuilder<M, B>> {
  private final Headway headway;
  private int maxMessages = 20;
  private ConversationOptions<M> options = ConversationOptions.defaults();
  private UnaryOperator<String> title = text -> "";

  /** Starts with the defaults. */
  protected MemoryBuilder(Headway headway) {
    this.headway = requireNonNull(headway, "headway");
  }

  /**
   * Sets the size of the window; 20 by default.
   *
   * @throws InvalidInputException if it is below 1
   */
  public final B maxMessages(int maxMessages) {
    if (maxMessages < 1) {
      throw new InvalidInputException(
          "chat memory: maxMessages is 1 or more, not " + maxMessages, null);
    }
    this.maxMessages = maxMessages;
    return self();
  }

  /**
   * Sets the retention and the other options of the conversations. Unless they have a preview, it
   * is the text of a user's or an assistant's message.
   */
  public final B options(ConversationOptions<M> options) {
    this.options = requireNonNull(options, "options");
    return self();
  }

  /**
   * Sets how a conversation without a title gets one from the text of a user's message. The result
   * is cut to 60 characters, and an empty one sets no title. By default there is none, since a
   * title stays when its message is erased, cleared or has expired.
   */
  public final B title(UnaryOperator<String> title) {
    this.title = requireNonNull(title, "title");
    return self();
  }

  /** Returns this builder. */
  protected abstract B self();

  /** Returns the memory with these settings; {@code frameworks} gets the size of the window. */
  protected final WindowMemory<M> memory(IntFunction<Framework<M>> frameworks) {
    Framework<M> framework = frameworks.apply(maxMessages);
    Labels<M> labels = new Labels<>(framework, title);
    ConversationOptions<M> chosen = options.withPreview(options.preview().orElse(labels::preview));
    ConversationOptions<M> unexpiring =
        new ConversationOptions<>(
            chosen.preview(), chosen.maxSkew(), chosen.adminShards(), Optional.empty());
    return new WindowMemory<>(
        framework,
        headway.conversations(framework.codec(), chosen),
        headway.conversations(framework.codec(), unexpiring),
        labels);
  }
}
