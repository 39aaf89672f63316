package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Add;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import java.util.HashSet;
import java.util.Set;

/** Counts which clauses fail adds, and whether those had landed before (rule 22). */
final class AddBranches {
  static final String TRIMMED = "journal trimmed";
  static final String TRIM_LOST = "trim lost";
  static final String FENCED = "add fenced";

  static final String[] ALL = {
    TRIMMED,
    TRIM_LOST,
    FENCED,
    "add landed behind others",
    "combined add",
    "add found in the journal",
    "add found after a trim",
    "add found after a commit",
    "add failed by a commit",
    "add failed by a claim",
    "add failed by a trim",
    "add failed by its request id",
    "add failed by its limit",
    "add failed by a bound",
    "add in doubt of pruned versions"
  };

  private final Tally tally;
  private final Set<String> landed = new HashSet<>();

  AddBranches(Tally tally) {
    this.tally = tally;
  }

  void note(Add add, CommitResult result) {
    String id = add.addition().commitId();
    if (result instanceof CommitResult.Added added) {
      assertThat(landed.add(id)).as("an add lands once").isTrue();
      count(
          added.head().latest() > add.seen().latest() + add.addition().parts().size(),
          "add landed behind others");
      count(add.addition().parts().size() > 1, "combined add");
      return;
    }
    Head head = ((CommitResult.Conflict) result).current().get(add.key());
    boolean committed = !head.token().commitId().equals(add.seen().token().commitId());
    count(
        head.hides(add.seen().latest() + 1) && head.journal().find(id).isEmpty(),
        "add in doubt of pruned versions");
    count(head.latest() >= add.limit(), "add failed by its limit");
    if (landed.contains(id)) {
      tally.count(
          "add found "
              + (head.journal().find(id).isPresent()
                  ? "in the journal"
                  : committed ? "after a commit" : "after a trim"));
      return;
    }
    count(committed, "add failed by a commit");
    count(head.token().turn() != add.seen().token().turn(), "add failed by a claim");
    count(!committed && !head.showsAddsSince(add.seen()), "add failed by a trim");
    count(add.mayStillLand(head) && !add.isNewTo(head), "add failed by its request id");
    count(add.mayStillLand(head) && !add.isWithinRanges(head), "add failed by a bound");
  }

  private void count(boolean reached, String branch) {
    if (reached) {
      tally.count(branch);
    }
  }
}
