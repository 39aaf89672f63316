package dev.headway.engine.codec;

import dev.headway.state.FormerNames;
import java.util.ArrayList;
import java.util.List;

/** The names that a type's values are stored under. */
public final class TypeNames {
  private TypeNames() {}

  /** Returns the type's simple name, and its former ones. */
  public static List<String> of(Class<?> type) {
    List<String> names = new ArrayList<>(List.of(type.getSimpleName()));
    FormerNames former = type.getAnnotation(FormerNames.class);
    if (former != null) {
      names.addAll(List.of(former.value()));
    }
    return names;
  }
}
