package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A sealed family of records: the member's attributes, and its simple name under {@code @type}. */
final class SealedShape implements Shape {
  /** No Java identifier, so no component can have this name. */
  static final String DISCRIMINATOR = "@type";

  private final Class<?> family;
  private final Map<String, Class<?>> members = new HashMap<>();
  private final Map<Class<?>, Shape> shapes = new HashMap<>();

  SealedShape(Class<?> family, Function<Class<?>, Shape> recordShapes) {
    this.family = family;
    add(family, recordShapes);
  }

  private void add(Class<?> type, Function<Class<?>, Shape> recordShapes) {
    if (type.isInterface() && type.isSealed()) {
      for (Class<?> permitted : type.getPermittedSubclasses()) {
        add(permitted, recordShapes);
      }
    } else if (!type.isRecord()) {
      throw new IllegalArgumentException(
          family.getName() + " permits " + type.getName() + ", which is not a record");
    } else {
      for (String name : TypeNames.of(type)) {
        if (members.computeIfAbsent(name, unused -> type) != type) {
          throw new IllegalArgumentException(family.getName() + " has two members named " + name);
        }
      }
      shapes.put(type, recordShapes.apply(type));
    }
  }

  @Override
  public Attributes encode(Object value, int depth, SizeBudget budget) {
    String name = value.getClass().getSimpleName();
    Attributes fields = (Attributes) member(name).encode(value, depth, budget);
    Attributes.Builder builder = Attributes.builder(fields.size() + 1);
    builder.put(DISCRIMINATOR, new Value.Text(name));
    fields.forEach(builder::put);
    return builder.build();
  }

  @Override
  public Object decode(Value value) {
    if (Shape.expect(Attributes.class, value).get(DISCRIMINATOR) instanceof Value.Text name) {
      return member(name.value()).decode(value);
    }
    throw new IllegalArgumentException(
        "no '" + DISCRIMINATOR + "' says which " + family.getSimpleName() + " this is");
  }

  @Override
  public FieldRules field(Attributes parent, String name) {
    return rulesOf(parent).field(parent, name);
  }

  /** The members that have the field must agree. */
  @Override
  public Optional<Class<?>> javaType(String storedName) {
    List<Class<?>> types =
        shapes.values().stream()
            .<Class<?>>flatMap(member -> member.javaType(storedName).stream())
            .distinct()
            .toList();
    return types.size() > 1 ? Optional.of(Object.class) : types.stream().findFirst();
  }

  @Override
  public Set<String> ids(Attributes value) {
    return rulesOf(value).ids(value);
  }

  @Override
  public Set<String> retired(Attributes value) {
    return rulesOf(value).retired(value);
  }

  @Override
  public boolean mayWrite(List<String> path) {
    return path.equals(List.of(DISCRIMINATOR))
        || shapes.values().stream().anyMatch(member -> member.mayWrite(path));
  }

  private FieldRules rulesOf(Attributes value) {
    return value.get(DISCRIMINATOR) instanceof Value.Text name && members.containsKey(name.value())
        ? member(name.value())
        : NONE;
  }

  private Shape member(String name) {
    Shape shape = shapes.get(members.get(name));
    if (shape == null) {
      throw new IllegalArgumentException(
          family.getSimpleName()
              + " has no member named "
              + name
              + "; if it was renamed, give it @FormerNames(\""
              + name
              + "\")");
    }
    return shape;
  }
}
