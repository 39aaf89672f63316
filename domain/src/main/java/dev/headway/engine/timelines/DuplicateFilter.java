package dev.headway.engine.timelines;

import dev.headway.internal.encoding.Digest;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Spots a report that equals an earlier one at its instant, across pages too. That happens when the
 * first place at an instant was free again, or was taken by other code, when the report was
 * repeated.
 */
final class DuplicateFilter {
  private final Set<String> digests = new TreeSet<>();
  private @Nullable Instant time;

  /** The only report at {@link #time} so far, which is hashed only if it gets company. */
  private @Nullable Attributes alone;

  DuplicateFilter(@Nullable Attributes position) {
    if (position != null && position.get("time") != null) {
      time = Instant.parse(position.text("time"));
      digests.addAll(List.of(position.text("seen").split(" ", -1)));
    }
  }

  boolean isFirst(StoredReport report) {
    if (report.place().time().equals(time)) {
      return seen().add(Digest.text(report.state()));
    }
    time = report.place().time();
    alone = report.state();
    digests.clear();
    return true;
  }

  /**
   * Returns a pager's position that holds the store's, and what has been seen at the last instant.
   */
  Attributes position(Attributes after) {
    Attributes.Builder position = Attributes.builder(3).put("after", after);
    if (time != null) {
      position.put("seen", String.join(" ", seen())).put("time", time.toString());
    }
    return position.build();
  }

  private Set<String> seen() {
    if (alone != null) {
      digests.add(Digest.text(alone));
      alone = null;
    }
    return digests;
  }
}
