package dev.headway.engine.conversations;

import dev.headway.internal.scalars.Utf8;
import dev.headway.port.Head;
import dev.headway.port.Summary;
import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The names of a conversation's artifacts, which its head lists while they are few. A listing then
 * reads just their heads.
 */
final class ArtifactNames {
  /** Every write of the head is billed for them. */
  private static final int MAX_BYTES = 512;

  private ArtifactNames() {}

  /** Returns a new conversation's summary, which is known to have no artifact. */
  static Summary none(Summary summary) {
    return summary.with(Summary.ARTIFACTS, new Value.ListOf(List.of()));
  }

  /** Returns the names in order; empty if the head does not list them. */
  static Optional<List<String>> of(Head head) {
    Summary summary = new Summary(head.state());
    return listed(summary).filter(any -> ChangeLog.isKept(summary, head.latest()));
  }

  /** Returns the summary once that artifact exists, or no longer does. */
  static Summary with(Summary summary, String name, boolean exists) {
    return summary.with(
        Summary.ARTIFACTS,
        listed(summary)
            .map(
                names ->
                    Stream.concat(
                        names.stream().filter(other -> !other.equals(name)),
                        exists ? Stream.of(name) : Stream.empty()))
            .map(names -> new Value.ListOf(names.sorted(Utf8.ORDER).map(Value.Text::new).toList()))
            .filter(names -> names.bytes() <= MAX_BYTES)
            .orElse(null));
  }

  private static Optional<List<String>> listed(Summary summary) {
    return summary.state().get(Summary.ARTIFACTS) instanceof Value.ListOf names
        ? Optional.of(names.values().stream().map(name -> ((Value.Text) name).value()).toList())
        : Optional.empty();
  }
}
