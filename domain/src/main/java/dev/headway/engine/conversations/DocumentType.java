package dev.headway.engine.conversations;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.codec.TypeNames;
import dev.headway.errors.UnreadableStateException;
import dev.headway.internal.scalars.Names;
import dev.headway.port.StoredVersion;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type of an artifact's documents. Its name is stored in each version's note.
 *
 * @param names the type's name, and its former ones; none if it has no name
 * @param fields a record's components; none for any other type
 */
record DocumentType(List<String> names, Set<String> fields) {
  static final DocumentType UNNAMED = new DocumentType(List.of(), Set.of());

  private static final String NOTE = "documentType";
  private static final int MAX_NAME_BYTES = 128;

  static DocumentType of(Class<?> type) {
    return new DocumentType(
        TypeNames.of(type),
        type.isRecord()
            ? Stream.of(type.getRecordComponents())
                .map(component -> component.getName())
                .collect(Collectors.toSet())
            : Set.of());
  }

  static DocumentType named(Object subject, String name) {
    return new DocumentType(
        List.of(Names.check(subject, "type name", name, MAX_NAME_BYTES)), Set.of());
  }

  /** Returns whether a version is known to be of another type. */
  boolean excludes(StoredVersion version) {
    return isComparable(version) && !names.contains(version.note().text(NOTE));
  }

  /** Returns whether both this type and the version have a name. */
  boolean isComparable(StoredVersion version) {
    return !names.isEmpty() && version.note().get(NOTE) != null;
  }

  /** Returns the version without its type's name, or throws if that is another. */
  StoredVersion checked(StoredVersion version) {
    if (excludes(version)) {
      throw new UnreadableStateException(
          "%s: it is a %s, not a %s; use that type or delete it, or if the class was renamed, add @FormerNames"
              .formatted(version.key(), version.note().text(NOTE), names.get(0)),
          null);
    }
    return noting(version, null);
  }

  /**
   * Returns a current version with its whole state, or throws if it has no name to compare and does
   * not fit this type.
   */
  StoredVersion checkedFit(CheckedCodec<?> codec, StoredVersion stored, StoredVersion whole) {
    if (!isComparable(stored) && !fits(codec, whole)) {
      var unused = codec.decode(whole.key(), whole.state());
      throw new UnreadableStateException(
          whole.key()
              + ": it has fields that this type lacks and lacks the type's own, so it seems to be of another type; use that type or delete it, or if fields were removed, add @Retired",
          null);
    }
    return whole;
  }

  /**
   * Returns a new version with the name. It keeps that of the one before, which deployments from
   * before a rename can read.
   */
  StoredVersion marked(StoredVersion version, @Nullable StoredVersion before) {
    Value earlier = before == null ? null : before.note().get(NOTE);
    return noting(
        version, earlier != null || names.isEmpty() ? earlier : new Value.Text(names.get(0)));
  }

  /**
   * Tells from its fields whether a state is of this type. One that has fields which the type
   * lacks, and lacks the type's own, is not.
   */
  boolean fits(CheckedCodec<?> codec, StoredVersion version) {
    Set<String> stored = version.state().toMap().keySet();
    try {
      CheckedCodec.Opened<?> opened = codec.open(version.key(), version.state());
      Set<String> known =
          opened
              .known()
              .without(name -> opened.known().get(name) == Value.Null.INSTANCE)
              .toMap()
              .keySet();
      return opened.known().toMap().keySet().containsAll(opened.stored().toMap().keySet())
          || (fields.isEmpty() ? !Collections.disjoint(known, stored) : stored.containsAll(fields));
    } catch (UnreadableStateException e) {
      // A state that may be this type's is not passed over in silence.
      return stored.contains(Codec.SCHEMA) || fields.containsAll(stored);
    }
  }

  private static StoredVersion noting(StoredVersion version, @Nullable Value name) {
    return new StoredVersion(
        version.key(),
        version.number(),
        version.time(),
        version.commitId(),
        version.state(),
        version.life(),
        version.note().with(NOTE, name),
        version.expiresAt());
  }
}
