package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;

/**
 * Turns a stored state of one schema into a state of the next. It must give the same result each
 * time.
 */
@FunctionalInterface
public interface Upcaster {
  /** Returns the state as the next schema has it. */
  Attributes upcast(Attributes older);

  /**
   * Returns the upcaster for a field that got another name. A state that has only the new name
   * keeps it. To rename while older deployments run, see {@link Codecs#preparingRename}.
   *
   * @param from the old name, or a path to it as {@link Codecs} describes
   * @param to the new name
   */
  static Upcaster rename(String from, String to) {
    List<String> steps = FieldPath.steps(from);
    FieldPath nested =
        new FieldPath(steps.subList(0, steps.size() - 1), steps.get(steps.size() - 1));
    // A top-level name may itself hold a dot.
    return older ->
        steps.size() == 1 || older.get(from) != null
            ? move(older, from, to)
            : nested.editParents(older, parent -> move(parent, nested.name(), nested.sibling(to)));
  }

  private static Attributes move(Attributes parent, String from, String to) {
    Value value = parent.get(from);
    boolean keepsNew = value == null || (value instanceof Value.Null && parent.get(to) != null);
    return parent.with(from, null).with(to, keepsNew ? parent.get(to) : value);
  }
}
