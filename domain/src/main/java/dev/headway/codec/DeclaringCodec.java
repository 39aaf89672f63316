package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A codec with one field declared as an id, or as retired. */
record DeclaringCodec<T>(Codec<T> codec, FieldPath path, Role role) implements Codec<T> {
  /** What the field is declared to be. */
  enum Role {
    ID,
    RETIRED
  }

  static <T> Codec<T> of(Codec<T> codec, Role role, String... paths) {
    Codec<T> declared = codec;
    for (String path : paths) {
      FieldPath field = FieldPath.parse(path);
      if (role == Role.ID) {
        Wrappers.checkWritten(codec, field);
      }
      declared = new DeclaringCodec<>(declared, field, role);
    }
    return declared;
  }

  @Override
  public Attributes encode(T value) {
    Attributes state = codec.encode(value);
    return role == Role.RETIRED ? path.editParents(state, this::withoutField) : state;
  }

  @Override
  public T decode(Attributes attributes) {
    return codec.decode(attributes);
  }

  @Override
  public Attributes upgrade(Attributes stored) {
    return codec.upgrade(stored);
  }

  @Override
  public FieldRules rules() {
    return new PathRules(
        codec.rules(),
        path,
        base ->
            new PathRules.Forwarding(base) {
              @Override
              public Set<String> ids(Attributes value) {
                return withFieldIf(Role.ID, base.ids(value));
              }

              @Override
              public Set<String> retired(Attributes value) {
                return withFieldIf(Role.RETIRED, base.retired(value));
              }
            });
  }

  private Set<String> withFieldIf(Role wanted, Set<String> names) {
    return role == wanted
        ? Stream.concat(names.stream(), Stream.of(path.name())).collect(Collectors.toSet())
        : names;
  }

  private Attributes withoutField(Attributes parent) {
    Value value = parent.get(path.name());
    if (value != null && !(value instanceof Value.Null)) {
      throw new IllegalArgumentException(
          "field '"
              + path
              + "' is retired, but the codec still writes it; remove it from the type");
    }
    return parent.without(path.name()::equals);
  }
}
