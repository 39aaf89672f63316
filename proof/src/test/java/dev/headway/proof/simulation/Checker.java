package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Posted;
import dev.headway.indexes.Key;
import dev.headway.proof.simulation.Node.Account;
import dev.headway.proof.simulation.Node.Tokens;
import dev.headway.proof.simulation.Operation.Attempt;
import dev.headway.proof.simulation.Operation.Told;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.Report;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what clients were told against what a healed store contains. */
final class Checker {
  static final ConversationAttribute<Tokens> CHANGES =
      ConversationAttribute.of("changes", Tokens.class, new Tokens(List.of()));

  private final Node node;
  private final List<Operation> operations;
  private final Tally tally;
  private final Map<String, Integer> traces = new HashMap<>();

  Checker(Node node, List<Operation> operations, Tally tally) {
    this.node = node;
    this.operations = operations;
    this.tally = tally;
  }

  void check(boolean indexed) {
    Map<String, Operation> byToken =
        operations.stream()
            .collect(Collectors.toMap(operation -> operation.token, operation -> operation));
    for (String id : AccountOperations.IDS) {
      List<Version<Account>> history = node.accounts.history(id).stream().toList();
      for (int i = 0; i < history.size(); i++) {
        Version<Account> version = history.get(i);
        Operation writer = byToken.get(version.note().reason().orElseThrow());
        assertThat(version.number()).as("history is whole").isEqualTo(i + 1);
        assertThat(version.time()).isAfterOrEqualTo(history.get(Math.max(0, i - 1)).time());
        assertThat(writer.rule.allows(version, history.subList(0, i)))
            .as("%s is what %s makes of the version before", version, writer)
            .isTrue();
        trace(writer.token);
      }
      new Linearizability(id, history, operations, byToken).check();
    }
    countTokens();
    operations.stream().filter(operation -> operation.traces > 0).forEach(this::checkFate);
    checkItemsAndIndexes(indexed);
  }

  private void countTokens() {
    Conversation chat = node.inbox.get(Workload.CHAT).orElseThrow();
    List<Posted<Tokens>> messages = node.inbox.messages(Workload.CHAT).stream().toList();
    assertThat(chat.get(Node.POSTS))
        .as("an attribute changes with its post")
        .isEqualTo(messages.size());
    Stream.of(
            messages.stream().flatMap(posted -> posted.message().stream()),
            node.inbox.artifacts(Workload.CHAT, Tokens.class).get(Workload.SINGLE).stream()
                .map(Version::state),
            node.logs.get(Workload.SINGLE).stream().map(Version::state),
            Stream.of(chat.get(CHANGES)))
        .flatMap(states -> states)
        .flatMap(state -> state.tokens().stream())
        .forEach(this::trace);
    node.devices.reports(Workload.SINGLE).stream().map(Report::state).forEach(this::trace);
  }

  private void checkFate(Operation operation) {
    int found = traces.getOrDefault(operation.token, 0);
    assertThat(found)
        .as("%s is applied whole and at most once", operation)
        .isIn(0, operation.traces);
    if (operation.wasTold(Told.APPLIED)) {
      assertThat(found).as("%s was acknowledged", operation).isPositive();
    }
    if (operation.wasTold(Told.REFUSED)
        || operation.attempts.stream().allMatch(attempt -> attempt.told == Told.NOT_APPLIED)) {
      assertThat(found).as("%s was told that it is not applied", operation).isZero();
    }
    for (Attempt attempt : operation.attempts) {
      if (attempt.told == Told.UNKNOWN) {
        World.settle(node, operation, attempt, tally)
            .ifPresent(
                applied ->
                    assertThat(found > 0).as("%s settles rightly", operation).isEqualTo(applied));
      }
    }
  }

  private void checkItemsAndIndexes(boolean indexed) {
    ScanOptions scan =
        ScanOptions.defaults().withItemsPerSecond(1_000_000).withReadUnitsPerSecond(1_000_000);
    // What a dead writer left is the next writer's to finish.
    AccountOperations.IDS.forEach(
        id -> node.accounts.createOrUpdate(id, account -> account.orElse(new Account(0, ""))));
    node.headway.flush();
    assertThat(node.accounts.audit(scan).findings()).isEmpty();
    assertThat(node.accounts.verifyIndexes(scan).findings()).isEmpty();
    if (operations.stream()
        .anyMatch(each -> each.kind.equals("report") && !each.wasTold(Told.APPLIED))) {
      // Such a report can be stored without its current state.
      assertThat(node.devices.repairIndexes(scan).findings()).allMatch(Finding::mended);
    }
    assertThat(node.devices.verifyIndexes(scan).findings()).isEmpty();
    assertThat(node.conversations.verifyIndexes(scan).findings()).isEmpty();
    if (indexed) {
      assertThat(node.accounts.query(Node.BY_BALANCE, Key.of("accounts")).stream())
          .hasSize(3)
          .isSortedAccordingTo(Comparator.comparing(version -> version.state().balance()));
    }
    assertThat(node.inbox.recent().stream())
        .containsExactly(node.inbox.get(Workload.CHAT).orElseThrow());
    for (Records<Tokens> pruned : List.of(node.notes, node.logs)) {
      assertThat(pruned.mend(Workload.SINGLE)).allMatch(Finding::mended);
      assertThat(pruned.audit(Workload.SINGLE)).isEmpty();
    }
    Set<String> acknowledged =
        operations.stream()
            .filter(operation -> operation.wasTold(Told.APPLIED))
            .map(operation -> operation.token)
            .collect(Collectors.toSet());
    node.devices.reports(Workload.SINGLE).newestFirst().stream()
        .filter(report -> acknowledged.contains(report.state()))
        .findFirst()
        .ifPresent(
            last ->
                assertThat(node.devices.query(Node.LAST_SEEN, Key.of("devices")).stream())
                    .singleElement()
                    .matches(current -> !current.time().isBefore(last.time())));
  }

  private void trace(String token) {
    traces.merge(token, 1, Integer::sum);
  }
}
