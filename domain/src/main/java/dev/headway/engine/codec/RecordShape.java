package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Id;
import dev.headway.state.Retired;
import dev.headway.state.Value;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Java record, as a map with an attribute for each component. */
final class RecordShape implements Shape {
  private record Field(String name, int position, Method accessor, Shape shape) {}

  private final Class<?> type;
  private final Constructor<?> constructor;
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, FieldRules> rules = new HashMap<>();
  private final Set<String> ids = new HashSet<>();
  private final Set<String> retired;

  RecordShape(Class<?> type) {
    this.type = type;
    Retired declared = type.getAnnotation(Retired.class);
    retired = declared == null ? Set.of() : Set.copyOf(List.of(declared.value()));
    Class<?>[] parameters =
        Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
    } catch (NoSuchMethodException | InaccessibleObjectException e) {
      throw new IllegalArgumentException(
          type.getName() + " is not accessible; make it public and exported, or open its package",
          e);
    }
  }

  /** Finds the components' shapes; a step of its own, because a record may hold its own type. */
  void link(Function<Type, Shape> shapes) {
    for (RecordComponent component : type.getRecordComponents()) {
      try {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        Shape shape = shapes.apply(component.getGenericType());
        fields.add(new Field(component.getName(), fields.size(), accessor, shape));
        rules.put(component.getName(), shape);
        if (component.isAnnotationPresent(Id.class)) {
          ids.add(component.getName());
        }
        if (retired.contains(component.getName())) {
          throw new IllegalArgumentException("it is retired; remove it from the record");
        }
      } catch (RuntimeException e) {
        throw FieldException.at(component.getName(), e);
      }
    }
    fields.sort(Comparator.comparing(Field::name));
  }

  @Override
  public Attributes encode(Object record, int depth, SizeBudget budget) {
    budget.spendContainer(0);
    Attributes.Builder builder = Attributes.builder(fields.size());
    int inside = Shape.deeper(depth);
    for (Field field : fields) {
      try {
        Value value = field.shape.encodeNullable(field.accessor.invoke(record), inside, budget);
        if (!(value instanceof Value.Null && field.shape.omitsNull())) {
          budget.spend(1L + field.name.length());
          builder.put(field.name, value);
        }
      } catch (ReflectiveOperationException e) {
        throw FieldException.at(field.name, threw("the accessor", e));
      } catch (RuntimeException e) {
        throw FieldException.at(field.name, e);
      }
    }
    return builder.build();
  }

  @Override
  public Object decode(Value value) {
    Attributes attributes = Shape.expect(Attributes.class, value);
    @Nullable Object[] arguments = new Object[fields.size()];
    for (Field field : fields) {
      Value stored = attributes.get(field.name);
      try {
        arguments[field.position] =
            stored == null ? field.shape.ofMissing() : field.shape.decodeNullable(stored);
      } catch (RuntimeException e) {
        throw FieldException.at(field.name, e);
      }
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw threw("the constructor", e);
    }
  }

  @Override
  public FieldRules field(Attributes parent, String name) {
    return rules.getOrDefault(name, NONE);
  }

  @Override
  public Optional<Class<?>> javaType(String storedName) {
    return fields.stream()
        .filter(field -> field.name.equals(storedName))
        .findFirst()
        .map(field -> field.accessor.getReturnType());
  }

  @Override
  public Set<String> ids(Attributes value) {
    return Set.copyOf(ids);
  }

  @Override
  public Set<String> retired(Attributes value) {
    return retired;
  }

  @Override
  public boolean mayWrite(List<String> path) {
    return path.isEmpty()
        || fields.stream()
            .filter(field -> path.get(0).equals("*") || path.get(0).equals(field.name))
            .anyMatch(field -> field.shape.mayWrite(path.subList(1, path.size())));
  }

  private IllegalArgumentException threw(String member, ReflectiveOperationException failure) {
    Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    return new IllegalArgumentException(
        member + " of " + type.getSimpleName() + " threw " + cause, cause);
  }
}
