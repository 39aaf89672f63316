package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import org.jspecify.annotations.Nullable;

/** Applies a codec's {@link FieldRules} to every map in a state. */
final class DeclaredFields {
  /** Gives a field's new name, or null to leave the field out. */
  interface Naming {
    @Nullable String of(FieldRules rules, Attributes parent, String name);
  }

  private DeclaredFields() {}

  static Attributes withoutRetired(Attributes state, FieldRules rules) {
    return rules.equals(FieldRules.NONE)
        ? state
        : rename(
            state,
            rules,
            (here, parent, name) -> here.retired(parent).contains(name) ? null : name);
  }

  static Attributes namedAsInType(Attributes state, FieldRules rules) {
    return rename(state, rules, (here, parent, name) -> here.nameInType(name));
  }

  static Attributes rename(Attributes state, FieldRules rules, Naming naming) {
    return (Attributes) rewrite(state, rules, naming);
  }

  private static Value rewrite(Value value, FieldRules rules, Naming naming) {
    if (value instanceof Attributes fields) {
      Attributes.Builder result = Attributes.builder(fields.size());
      fields.forEach(
          (name, field) -> {
            String newName = naming.of(rules, fields, name);
            if (newName != null) {
              result.put(newName, rewrite(field, rules.field(fields, name), naming));
            }
          });
      return result.build();
    }
    return value instanceof Value.ListOf list
        ? new Value.ListOf(
            list.values().stream()
                .map(element -> rewrite(element, rules.element(), naming))
                .toList())
        : value;
  }
}
