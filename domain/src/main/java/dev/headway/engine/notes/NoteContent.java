package dev.headway.engine.notes;

import dev.headway.codec.Codecs;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.codec.StoredChange;
import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.Optional;

/**
 * A note as it is stored with its version, in at most 2,048 bytes.
 *
 * @param stored its attributes
 */
public record NoteContent(Attributes stored) {
  /** Says nothing. */
  public static final NoteContent NONE = new NoteContent(Attributes.EMPTY);

  private static final int MAX_BYTES = 2048;
  private static final String AUTHOR = "author";
  private static final String REASON = "reason";
  private static final String CHANGE = "change";
  private static final String CHANGE_TYPE = "changeType";
  private static final String CHANGE_CLASS = "changeClass";

  /** Returns who made the write. */
  public Optional<String> author() {
    return text(AUTHOR);
  }

  /** Returns why. */
  public Optional<String> reason() {
    return text(REASON);
  }

  /** Returns the change, if there is one of that type. */
  public <C> Optional<C> change(Class<C> type) {
    return changeName()
        .flatMap(
            name ->
                new StoredChange(
                        name, text(CHANGE_CLASS).orElse(""), stored.get(CHANGE, Attributes.class))
                    .as(type));
  }

  /** Returns the simple name that the change's class had when it was written, if there is one. */
  public Optional<String> changeName() {
    return text(CHANGE_TYPE);
  }

  /** Returns the change's fields, if there is one. */
  public Optional<Attributes> changeFields() {
    return changeName().map(name -> stored.get(CHANGE, Attributes.class));
  }

  /** Returns a copy with that author. */
  public NoteContent withAuthor(String author) {
    return with(AUTHOR, new Value.Text(Names.check("a write", AUTHOR, author, MAX_BYTES)));
  }

  /** Returns a copy with that reason. */
  public NoteContent withReason(String reason) {
    return with(REASON, new Value.Text(Names.check("a write", REASON, reason, MAX_BYTES)));
  }

  /** Returns a copy with that change. */
  public NoteContent withChange(Object change) {
    Class<?> type =
        change instanceof Enum<?> constant ? constant.getDeclaringClass() : change.getClass();
    return with(CHANGE_TYPE, new Value.Text(type.getSimpleName()))
        .with(CHANGE, encode(type, change))
        .with(CHANGE_CLASS, new Value.Text(type.getName()));
  }

  private static <C> Attributes encode(Class<C> type, Object change) {
    return CheckedCodec.encodeSmall(
        "a write's change", Codecs.of(type), type.cast(change), MAX_BYTES);
  }

  private NoteContent with(String name, Value value) {
    Attributes all = stored.with(name, value);
    // The class's full name only helps to recognise a rename, so it gives way to the rest.
    Attributes kept = all.bytes() > MAX_BYTES ? all.with(CHANGE_CLASS, null) : all;
    // The note is a map inside its item, so its content is two levels down.
    if (value.depth() + 2 > Value.MAX_DEPTH || kept.bytes() > MAX_BYTES) {
      throw new InvalidInputException(
          "a write's author, reason and change are over "
              + MAX_BYTES
              + " bytes, or nested too deep",
          null);
    }
    return new NoteContent(kept);
  }

  private Optional<String> text(String name) {
    return stored.get(name) instanceof Value.Text text
        ? Optional.of(text.value())
        : Optional.empty();
  }
}
