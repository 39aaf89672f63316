package dev.headway.dynamodb;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.EnhancedType;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A codec from an Enhanced Client {@link TableSchema}, so that a {@code @DynamoDbBean} class works
 * as it is. It needs {@code software.amazon.awssdk:dynamodb-enhanced}, which this module does not
 * bring along.
 *
 * <p>The library makes the item's keys. A bean's attribute that has one of their names, or that is
 * a key of one of the bean's indexes, is stored with an {@code @} in front, so that it comes back
 * and yet puts no version into an index.
 *
 * <p>The Enhanced Client's extensions do not run, so a bean that has a version attribute, an atomic
 * counter, a generated timestamp or UUID, or the update behaviour {@code WRITE_IF_NOT_EXISTS}, at
 * any depth, is refused with an {@link dev.headway.errors.InvalidInputException}.
 *
 * @param <T> the bean's type
 */
public final class EnhancedCodec<T> implements Codec<T> {
  private static final String ALIAS = "@";

  private final TableSchema<T> schema;
  private final Set<String> aliased = new HashSet<>();
  private final Map<String, @Nullable EnhancedType<?>> types = new HashMap<>();

  /** The attributes that a new bean has a value for, which reading leaves in place of a null. */
  private final Set<String> initialised;

  private EnhancedCodec(TableSchema<T> schema, TableLayout layout) {
    BeanExtensions.refuse(schema);
    this.schema = schema;
    this.initialised = initialised(schema);
    schema.attributeNames().forEach(name -> types.put(name, BeanValues.typeOf(schema, name)));
    schema.attributeNames().stream().filter(layout::reserves).forEach(aliased::add);
    schema.tableMetadata().indices().stream()
        .filter(index -> !index.name().equals(TableMetadata.primaryIndexName()))
        .forEach(index -> aliased.addAll(schema.tableMetadata().indexKeys(index.name())));
  }

  /** Returns the codec for a table with the default layout. */
  public static <T> Codec<T> of(TableSchema<T> schema) {
    return of(schema, TableLayout.defaults());
  }

  /** Returns the codec for a table with that layout. */
  public static <T> Codec<T> of(TableSchema<T> schema, TableLayout layout) {
    return new EnhancedCodec<>(schema, layout);
  }

  @Override
  public Attributes encode(T bean) {
    Map<String, AttributeValue> item = toItem(bean);
    SizeBudget budget = new SizeBudget();
    item.forEach((name, value) -> BeanValues.count(value, budget));
    checkNullsComeBack(item);
    Attributes.Builder state = Attributes.builder(item.size());
    item.forEach(
        (name, value) ->
            state.put(
                aliased.contains(name) ? ALIAS + name : name,
                BeanValues.fromSdk(name, value, types.get(name))));
    return state.build();
  }

  @Override
  public T decode(Attributes attributes) {
    Map<String, AttributeValue> item = new HashMap<>();
    attributes.forEach(
        (storedName, value) -> {
          String name = nameInBean(storedName);
          if (!aliased.contains(storedName) || attributes.get(ALIAS + name) == null) {
            item.put(name, BeanValues.toSdk(value, types.get(name)));
          }
        });
    return toBean(schema, item);
  }

  /** Where an attribute is stored both with and without its prefix, the one without is outdated. */
  @Override
  public Attributes upgrade(Attributes stored) {
    return Codec.super
        .upgrade(stored)
        .without(name -> aliased.contains(name) && stored.get(ALIAS + name) != null);
  }

  @Override
  public FieldRules rules() {
    return new FieldRules() {
      @Override
      public Optional<Class<?>> javaType(String storedName) {
        return Optional.ofNullable(types.get(nameInBean(storedName))).map(EnhancedType::rawClass);
      }

      @Override
      public boolean mayWrite(List<String> path) {
        if (path.isEmpty() || path.get(0).equals("*")) {
          return true;
        }
        String name = nameInBean(path.get(0));
        return types.containsKey(name)
            && BeanValues.mayHold(types.get(name), path.subList(1, path.size()));
      }
    };
  }

  private String nameInBean(String storedName) {
    String rest = storedName.startsWith(ALIAS) ? storedName.substring(ALIAS.length()) : storedName;
    return aliased.contains(rest) ? rest : storedName;
  }

  private Map<String, AttributeValue> toItem(T bean) {
    try {
      return schema.itemToMap(bean, true);
    } catch (RuntimeException e) {
      // The SDK does not say which attribute failed, so each is tried alone.
      for (String name : schema.attributeNames()) {
        var unused = BeanValues.named(name, () -> schema.itemToMap(bean, Set.of(name)));
      }
      throw e;
    }
  }

  private void checkNullsComeBack(Map<String, AttributeValue> item) {
    for (String name : initialised) {
      if (!item.containsKey(name) && toItem(toBean(schema, item)).containsKey(name)) {
        throw new IllegalArgumentException(
            "field '"
                + name
                + "' is null, but would be read back as the value that a new bean has;"
                + " give it a value, or remove its initialiser");
      }
    }
  }

  /**
   * The SDK gives null for an item with none of the bean's attributes, unless it is asked again.
   */
  private static <T> T toBean(TableSchema<T> schema, Map<String, AttributeValue> item) {
    T bean = schema.mapToItem(item);
    return bean != null ? bean : schema.mapToItem(item, true);
  }

  private static <T> Set<String> initialised(TableSchema<T> schema) {
    try {
      return Set.copyOf(schema.itemToMap(toBean(schema, Map.of()), true).keySet());
    } catch (Exception | AssertionError needsValues) {
      return Set.of();
    }
  }
}
