package dev.headway.records;

import dev.headway.engine.notes.NoteContent;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a write says about itself. It is stored with its version, in at most 2,048 bytes. */
public final class Note {
  /** Says nothing. */
  public static final Note NONE = new Note(NoteContent.NONE);

  private final NoteContent content;

  /** Only the library creates notes. {@link WriteOptions#getNote} gives one for a test. */
  public Note(NoteContent content) {
    this.content = content;
  }

  /** Returns who made the write. */
  public Optional<String> author() {
    return content.author();
  }

  /** Returns why. */
  public Optional<String> reason() {
    return content.reason();
  }

  /**
   * Returns the change, if there is one of that type. Types are told apart by their simple names,
   * and those in {@link dev.headway.state.FormerNames}.
   *
   * @param type the change's own class, or a sealed interface above it
   * @throws UnreadableStateException if the stored change no longer fits the type, or if its class
   *     cannot be found and may have been renamed to this one
   */
  public <C> Optional<C> change(Class<C> type) {
    return content.change(type);
  }

  /** Returns the simple name that the change's class had when it was written, if there is one. */
  public Optional<String> changeName() {
    return content.changeName();
  }

  /** Returns the change's fields as they are stored, for a program that lacks its class. */
  public Optional<Attributes> changeFields() {
    return content.changeFields();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Note note && content.equals(note.content);
  }

  @Override
  public int hashCode() {
    return content.hashCode();
  }

  @Override
  public String toString() {
    return "Note[stored=" + content.stored() + "]";
  }
}
