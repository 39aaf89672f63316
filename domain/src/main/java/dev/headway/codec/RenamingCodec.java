package dev.headway.codec;

import dev.headway.engine.codec.ValueOrder;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A codec that reads a field under two names and writes one of them.
 *
 * @param path leads to the field under its old name
 * @param newName what {@code codec} calls it
 */
record RenamingCodec<T>(
    Codec<T> codec, FieldPath path, String newName, boolean writesOldName, NewNameCheck check)
    implements Codec<T> {

  static <T> Codec<T> of(Codec<T> codec, String from, String to, boolean writesOldName) {
    FieldPath path = FieldPath.parse(from);
    String newName = path.sibling(to);
    if (newName.equals(path.name())) {
      throw new InvalidInputException("'" + from + "' cannot be renamed to itself", null);
    }
    NewNameCheck check = new NewNameCheck(codec, new FieldPath(path.parents(), newName));
    return new RenamingCodec<>(codec, path, newName, writesOldName, check);
  }

  @Override
  public Attributes encode(T value) {
    return asWritten(codec.encode(value));
  }

  @Override
  public T decode(Attributes attributes) {
    Attributes state = asRead(attributes);
    T value = codec.decode(state);
    check.accept(state);
    return value;
  }

  @Override
  public Attributes upgrade(Attributes stored) {
    return Wrappers.namedAsWritten(this, codec.upgrade(stored));
  }

  @Override
  public FieldRules rules() {
    return new PathRules(
        codec.rules(),
        path,
        base ->
            new PathRules.Forwarding(base) {
              @Override
              public FieldRules field(Attributes parent, String name) {
                return base.field(parent, inner(name));
              }

              @Override
              public Set<String> ids(Attributes value) {
                return base.ids(value).stream()
                    .map(name -> name.equals(newName) ? writtenName() : name)
                    .collect(Collectors.toSet());
              }

              @Override
              public String nameInType(String storedName) {
                return base.nameInType(inner(storedName));
              }

              @Override
              public Optional<Class<?>> javaType(String storedName) {
                return base.javaType(inner(storedName));
              }
            });
  }

  Attributes asRead(Attributes state) {
    return named(state, newName);
  }

  Attributes asWritten(Attributes state) {
    return named(state, writtenName());
  }

  /** Returns a written path in the wrapped codec's names; null if this rename rules it out. */
  @Nullable List<String> pathInside(List<String> written) {
    if (!path.sharesParents(written)) {
      return written;
    }
    List<String> inside = new ArrayList<>(written);
    String name = inside.get(path.parents().size());
    inside.set(path.parents().size(), inner(name));
    return name.equals(writesOldName ? newName : path.name()) ? null : inside;
  }

  private String writtenName() {
    return writesOldName ? path.name() : newName;
  }

  private String inner(String storedName) {
    return storedName.equals(writtenName()) ? newName : storedName;
  }

  private Attributes named(Attributes state, String name) {
    String other = name.equals(newName) ? path.name() : newName;
    return path.editParents(
        state,
        parent -> {
          Value moving = parent.get(other);
          Value present = parent.get(name);
          if (moving == null) {
            return parent;
          }
          if (present == null || present instanceof Value.Null) {
            return parent.with(other, null).with(name, moving);
          }
          if (!(moving instanceof Value.Null) && !ValueOrder.same(moving, present)) {
            throw new IllegalArgumentException(
                "field '%s' is also stored as '%s', with another value, so a deployment that knows only one name has written it. Choose between them with an upcaster"
                    .formatted(path, newName));
          }
          return parent.with(other, null);
        });
  }
}
