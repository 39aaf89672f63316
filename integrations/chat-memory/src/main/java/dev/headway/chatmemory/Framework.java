package dev.headway.chatmemory;

import dev.headway.state.Codec;
import java.util.List;

/**
 * What an integration tells {@link WindowMemory} about its framework. Applications do not use it.
 * It is called from many threads.
 *
 * @param <M> the framework's message type
 */
public interface Framework<M> {
  /** Who a message is from. */
  enum Role {
    SYSTEM,
    USER,
    ASSISTANT,
    OTHER
  }

  /** Returns a name that never changes: it is part of each conversation's id. */
  String name();

  /** Returns the stored form of messages. */
  Codec<M> codec();

  /** Returns the size of the window. */
  int maxMessages();

  /** Returns the window after one add. It holds the given objects themselves, not copies. */
  List<M> add(List<M> window, List<M> messages);

  /** Returns what the model sees of a stored window, again as the given objects. */
  List<M> show(List<M> window);

  /** Returns who a message is from. */
  Role role(M message);

  /** Returns a message's text, which may be empty. */
  String text(M message);

  /** Returns how many tools a message calls. */
  int toolCalls(M message);

  /** Returns how many tool calls a message answers. */
  int toolResults(M message);

  /**
   * Returns a new, small message that {@link #add} treats like this one, which is no system
   * message. Only such outlines are cached.
   */
  M outline(M message);
}
