package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.proof.simulation.Node.Tokens;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Draws operations. Each write leaves its token in the store, where the checker counts it. */
final class Workload {
  static final String CHAT = "chat";
  static final String SINGLE = "only";

  private static final List<String> ON_ACCOUNTS =
      List.of(
          "create",
          "deposit",
          "deposit",
          "deposit",
          "deposit",
          "upsert",
          "upsert",
          "if-match",
          "withdraw",
          "withdraw",
          "withdraw",
          "restore",
          "revert",
          "get",
          "get",
          "history",
          "query");
  private static final List<String> OTHERS =
      List.of(
          "note",
          "log",
          "log",
          "report",
          "touch",
          "count",
          "inbox",
          "flush",
          "post",
          "post",
          "messages");
  private static final List<String> TRANSACTIONAL =
      List.of("transfer", "transfer", "transfer", "edit", "artifact");

  private static final List<String> ADDS =
      List.of("add", "add", "take", "take", "take", "hit", "hit");

  private final List<String> kinds = new ArrayList<>();
  final Replies replies = new Replies();
  final ShortLivedChats shortLived = new ShortLivedChats();

  /**
   * Creates the mix of one world.
   *
   * @param addWeight how often the adds are among the other operations; with any, the accounts have
   *     no index
   * @param chatWeight how often the writes of an AI chat are among them
   */
  Workload(boolean transactions, int addWeight, int chatWeight) {
    Collections.nCopies(chatWeight, Replies.KINDS).forEach(kinds::addAll);
    Collections.nCopies(transactions ? chatWeight : 0, Replies.TRANSACTIONAL)
        .forEach(kinds::addAll);
    kinds.addAll(chatWeight > 0 ? ShortLivedChats.KINDS : List.of());
    kinds.addAll(ON_ACCOUNTS);
    kinds.addAll(OTHERS);
    kinds.addAll(transactions ? TRANSACTIONAL : List.of());
    Collections.nCopies(addWeight, ADDS).forEach(kinds::addAll);
    kinds.addAll(Collections.nCopies(addWeight / 4, "create"));
    kinds.replaceAll(kind -> addWeight > 0 && kind.equals("query") ? "upsert" : kind);
    kinds.addAll(List.of("add", "take"));
  }

  Operation next(String token, RandomGenerator random) {
    int rare = random.nextInt(120);
    Operation operation =
        new Operation(
            token,
            rare == 0 ? "erase" : rare < 3 ? "delete" : kinds.get(random.nextInt(kinds.size())));
    operation.hasRequestId =
        random.nextInt(3) == 0
            && !List.of("count", "erase", "touch").contains(operation.kind)
            && !ShortLivedChats.KINDS.contains(operation.kind);
    WriteOptions options =
        operation.hasRequestId ? WriteOptions.requestId(token) : WriteOptions.defaults();
    if (ON_ACCOUNTS.contains(operation.kind)
        || List.of("delete", "transfer", "add", "take").contains(operation.kind)) {
      new AccountOperations(operation, options, random).define();
    } else if (Replies.KINDS.contains(operation.kind)
        || Replies.TRANSACTIONAL.contains(operation.kind)) {
      replies.define(operation, options, random);
    } else if (ShortLivedChats.KINDS.contains(operation.kind)) {
      shortLived.define(operation, random);
    } else if (operation.kind.equals("hit")) {
      Hits.define(operation, options);
    } else {
      define(operation, options, Node.START.minusSeconds(random.nextInt(50)));
    }
    return operation;
  }

  private static void define(Operation operation, WriteOptions options, Instant time) {
    String token = operation.token;
    Function<Optional<Tokens>, Tokens> append = before -> Tokens.add(before, token);
    Consumer<Node> call =
        switch (operation.kind) {
          case "note" -> node -> assertOnce(node.notes.createOrUpdate(SINGLE, append, options));
          case "erase" -> node -> node.notes.erase(SINGLE);
          case "log" -> node -> assertOnce(node.logs.createOrUpdate(SINGLE, append, options));
          case "report" -> node -> node.devices.record(SINGLE, time, token);
          case "touch" -> node -> touch(node);
          case "count" ->
              node ->
                  node.inbox.change(
                      CHAT, Checker.CHANGES.change(before -> append.apply(Optional.of(before))));
          case "post" ->
              node ->
                  node.inbox.post(
                      CHAT,
                      append.apply(Optional.empty()),
                      options,
                      Node.POSTS.change(count -> count + 1));
          case "edit" ->
              node ->
                  node.inbox.edit(CHAT, 1, message -> append.apply(Optional.of(message)), options);
          case "artifact" ->
              node -> node.inbox.artifacts(CHAT, Tokens.class).update(SINGLE, append, options);
          case "messages" ->
              node ->
                  assertThat(node.inbox.messages(CHAT).newestFirst().page(5).items()).isNotEmpty();
          case "inbox" ->
              node -> assertThat(node.inbox.recent().page(5).items()).hasSizeLessThan(2);
          case "flush" -> node -> node.headway.flush();
          default -> throw new AssertionError(operation.kind);
        };
    operation.call = (node, attempt) -> call.accept(node);
    if (List.of("count", "post", "edit", "artifact").contains(operation.kind)) {
      operation.settle = (node, ticket) -> node.inbox.settle(ticket);
    } else if (operation.kind.equals("log")) {
      operation.settle = (node, ticket) -> node.logs.settle(ticket);
    }
    operation.traces =
        List.of("log", "report", "count", "post", "edit", "artifact").contains(operation.kind)
            ? 1
            : 0;
  }

  private static void touch(Node node) {
    Instant now = node.clock.instant().truncatedTo(ChronoUnit.MILLIS);
    node.inbox.touch(CHAT, now);
    assertThat(node.inbox.get(CHAT).orElseThrow().lastActivity())
        .as("activity never goes back")
        .isAfterOrEqualTo(now);
  }

  private static void assertOnce(Version<Tokens> version) {
    if (version.status() == Version.Status.LIVE) {
      assertThat(version.state().tokens()).doesNotHaveDuplicates();
    }
  }
}
