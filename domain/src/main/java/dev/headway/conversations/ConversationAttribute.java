package dev.headway.conversations;

import dev.headway.codec.Codecs;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.internal.scalars.Names;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Something of the application's own that each conversation has, and the inbox shows. Together they
 * have at most 8,192 bytes.
 *
 * <pre>{@code
 * static final ConversationAttribute<Integer> UNREAD = ConversationAttribute.of("unread", Integer.class, 0);
 * inbox.post("c1", message, UNREAD.change(count -> count + 1));
 * }</pre>
 *
 * @param <A> its type
 */
public final class ConversationAttribute<A> {
  private final String name;
  private final CheckedCodec<A> codec;
  private final Attributes initial;

  private ConversationAttribute(String name, Codec<A> codec, A initial) {
    this.name = Names.check("ConversationAttribute", "name", name, 128);
    this.codec = new CheckedCodec<>(codec, any -> false);
    this.initial = this.codec.encode(name, initial, null).attributes();
  }

  /**
   * Declares an attribute: a string, a number, a boolean, an enum or a record. It starts as {@code
   * initial}.
   */
  public static <A> ConversationAttribute<A> of(String name, Class<A> type, A initial) {
    return new ConversationAttribute<>(name, Codecs.of(type), initial);
  }

  /** Returns the change that gives it this value. */
  public AttributeChange set(A value) {
    return change(before -> value);
  }

  /** Returns the change that applies {@code function}, which runs as a record's function does. */
  public AttributeChange change(UnaryOperator<A> function) {
    return attributes -> changed(attributes, function);
  }

  /**
   * Like {@link #change}. The function also gets the number of the conversation's last message,
   * those of the same post included, so {@code (before, last) -> last} marks everything as read.
   */
  public AttributeChange changeWithLast(BiFunction<A, Long, A> function) {
    return new AttributeChange() {
      @Override
      public Attributes applyTo(Attributes attributes) {
        throw new IllegalStateException(
            name + ": this change needs the last message's number, so pass it to the inbox itself");
      }

      @Override
      public Attributes applyTo(Attributes attributes, long lastMessage) {
        return changed(attributes, before -> function.apply(before, lastMessage));
      }
    };
  }

  private Attributes changed(Attributes attributes, UnaryOperator<A> function) {
    CheckedCodec.Opened<A> before = codec.open(name, stored(attributes));
    return attributes.with(
        name, codec.encode(name, function.apply(before.value()), before).attributes());
  }

  A read(String id, Attributes attributes) {
    return codec.decode(name + " of conversation " + id, stored(attributes));
  }

  private Attributes stored(Attributes attributes) {
    return attributes.get(name) instanceof Attributes stored ? stored : initial;
  }
}
