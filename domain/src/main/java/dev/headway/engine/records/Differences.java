package dev.headway.engine.records;

import dev.headway.engine.codec.ValueOrder;
import dev.headway.records.Difference;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares two states field by field. A change of scale alone is no difference. */
final class Differences {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_@$-]+");

  private final List<Difference> found = new ArrayList<>();

  private Differences() {}

  static List<Difference> between(Attributes before, Attributes after) {
    Differences differences = new Differences();
    differences.compare("", before, after);
    return List.copyOf(differences.found);
  }

  private void compare(String path, @Nullable Value before, @Nullable Value after) {
    if (ValueOrder.same(before, after)) {
      return;
    }
    if (before instanceof Attributes left && after instanceof Attributes right) {
      Set<String> names = new TreeSet<>(left.toMap().keySet());
      names.addAll(right.toMap().keySet());
      names.forEach(name -> compare(step(path, name), left.get(name), right.get(name)));
    } else if (before instanceof Value.ListOf left && after instanceof Value.ListOf right) {
      compareLists(path, left.values(), right.values());
    } else {
      found.add(new Difference(path, Optional.ofNullable(before), Optional.ofNullable(after)));
    }
  }

  /**
   * A common end is left out, so that one insertion or removal is one difference and shifts
   * nothing.
   */
  private void compareLists(String path, List<Value> before, List<Value> after) {
    int beforeEnd = before.size();
    int afterEnd = after.size();
    while (beforeEnd > 0
        && afterEnd > 0
        && ValueOrder.same(before.get(beforeEnd - 1), after.get(afterEnd - 1))) {
      beforeEnd--;
      afterEnd--;
    }
    for (int i = 0; i < Math.max(beforeEnd, afterEnd); i++) {
      compare(
          path + "[" + i + "]",
          i < beforeEnd ? before.get(i) : null,
          i < afterEnd ? after.get(i) : null);
    }
  }

  private static String step(String path, String name) {
    if (PLAIN_NAME.matcher(name).matches()) {
      return path.isEmpty() ? name : path + "." + name;
    }
    return path + "[\"" + name.replace("\\", "\\\\").replace("\"", "\\\"") + "\"]";
  }
}
