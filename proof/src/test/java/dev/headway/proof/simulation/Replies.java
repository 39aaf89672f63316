package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Posted;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StreamEndedException;
import dev.headway.port.RecordKey;
import dev.headway.port.Storage;
import dev.headway.port.StoredMessage;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A conversation whose messages come in pairs, are streamed, edited, erased, dropped and polled.
 * Some are too large for an item.
 */
final class Replies {
  static final String ID = "replies";
  static final List<String> KINDS =
      List.of("ask", "ask", "ask", "stream", "drop", "poll", "poll", "read", "mend");
  static final List<String> TRANSACTIONAL = List.of("finish", "revise", "revise", "remove");
  static final String[] BRANCHES = {
    "a large message",
    "a stream ended by others",
    "a poller told of a drop",
    "mended LEFTOVER",
    "mended UNWRITTEN"
  };

  /** A poller follows so many unfinished messages. */
  private static final int FOLLOWED = 8;

  private static final String PADDING = "x".repeat(400_000);

  /** A message starts with its writer's token, and each edit adds one. */
  record Reply(List<String> tokens, String padding) {
    static Reply of(String text) {
      return new Reply(List.of(text), "");
    }

    @Override
    public String toString() {
      return tokens + "+" + padding.length();
    }
  }

  private record Drop(Operation operation, long after) {}

  /** What a write was told of a message. */
  private record Written(Operation operation, long number, Predicate<Posted<Reply>> shows) {}

  private final Queue<Drop> drops = new ConcurrentLinkedQueue<>();
  private final Queue<Written> written = new ConcurrentLinkedQueue<>();
  private final Set<Long> mayBeUnfollowed = ConcurrentHashMap.newKeySet();
  private final AtomicLong highest = new AtomicLong();
  private final AtomicReference<Copy> copy = new AtomicReference<>(new Copy("", new TreeMap<>()));

  /** A poller's copy, which any instance may bring up to date. */
  private record Copy(String cursor, NavigableMap<Long, Posted<Reply>> messages) {}

  void define(Operation operation, WriteOptions options, RandomGenerator random) {
    String token = operation.token;
    String padding =
        random.nextInt(12) == 0
            ? PADDING
            : random.nextInt(4) == 0 && operation.kind.equals("revise") ? "x".repeat(3000) : "";
    long recent = Math.max(1, highest.get() - random.nextInt(5));
    Consumer<Node> call =
        switch (operation.kind) {
          case "ask" ->
              node ->
                  node.replies
                      .postAll(
                          ID,
                          NewMessages.of(
                              List.of(
                                  new Reply(List.of(token), padding), Reply.of(token + " again"))),
                          options)
                      .forEach(
                          posted ->
                              note(
                                  operation,
                                  posted.number(),
                                  now ->
                                      now.message().stream()
                                          .allMatch(
                                              reply -> reply.tokens.get(0).startsWith(token))));
          case "stream", "finish" -> node -> stream(node, operation, options);
          case "revise" ->
              node -> {
                node.replies.edit(
                    ID,
                    recent,
                    reply ->
                        new Reply(
                            Stream.concat(reply.tokens.stream(), Stream.of(token)).toList(),
                            padding),
                    options);
                note(
                    operation,
                    recent,
                    now -> now.message().stream().allMatch(reply -> reply.tokens.contains(token)));
              };
          case "remove" ->
              node -> {
                node.replies.eraseMessage(ID, recent);
                note(operation, recent, now -> now.message().isEmpty());
              };
          case "drop" -> {
            drops.add(new Drop(operation, recent - 1));
            yield node -> node.replies.dropAfter(ID, recent - 1, options);
          }
          case "poll" -> this::poll;
          case "read" ->
              node ->
                  node.replies
                      .messages(ID)
                      .newestFirst()
                      .page(6)
                      .items()
                      .forEach(posted -> checkWhole(posted, node.tally));
          default -> node -> mend(node);
        };
    operation.call =
        (node, attempt) -> {
          try {
            call.accept(node);
          } catch (NotFoundException | StreamEndedException e) {
            assertThat(operation.kind).as("%s", e).isIn("revise", "remove", "stream", "finish");
            node.tally.count(
                e instanceof NotFoundException ? "no such message" : "a stream ended by others");
            attempt.told = Operation.Told.REFUSED;
          }
        };
  }

  void check(Node calm, Storage storage) {
    Map<Long, Posted<Reply>> shown =
        calm.replies.messages(ID).stream()
            .collect(Collectors.toMap(Posted::number, posted -> posted));
    shown.values().forEach(posted -> checkWhole(posted, calm.tally));
    assertThat(
            shown.values().stream()
                .flatMap(posted -> posted.message().stream())
                .flatMap(reply -> reply.tokens.stream())
                .filter(token -> !token.isEmpty()))
        .as("each write is applied at most once")
        .doesNotHaveDuplicates();
    written.forEach(each -> check(each, shown.get(each.number)));
    boolean more;
    do {
      more = poll(calm);
    } while (more);
    assertThat(copy.get().messages.keySet()).isEqualTo(shown.keySet());
    shown.forEach(
        (number, posted) -> {
          Posted<Reply> polled = copy.get().messages.get(number);
          assertThat(polled.revision())
              .as("a poller has missed no edit")
              .isEqualTo(posted.revision());
          if (!mayBeUnfollowed.contains(number) || posted.finished()) {
            assertThat(polled).as("a poller has missed no checkpoint").isEqualTo(posted);
          }
        });

    mend(calm);
    assertThat(calm.replies.mend(ID)).isEmpty();
    RecordKey key = RecordKey.conversation(ID);
    assertThat(
            storage
                .conversations()
                .messages(key, 1, Long.MAX_VALUE, 10_000, Duration.ofMinutes(1))
                .items())
        .as("each message has its item, and no other is left")
        .map(StoredMessage::number)
        .containsExactlyInAnyOrderElementsOf(shown.keySet());
    assertThat(calm.replies.messages(ID).newestFirst().stream())
        .containsExactlyInAnyOrderElementsOf(shown.values());
  }

  private void check(Written write, Posted<Reply> now) {
    long began = write.operation.attempts.get(0).start;
    long told = write.operation.attempts.get(write.operation.attempts.size() - 1).end;
    List<Operation> covering =
        drops.stream().filter(drop -> drop.after < write.number).map(Drop::operation).toList();
    if (now == null) {
      assertThat(covering)
          .as("message %s of %s is gone only by a drop", write.number, write.operation)
          .anyMatch(
              drop ->
                  drop.attempts.stream()
                      .anyMatch(
                          attempt ->
                              attempt.told == Operation.Told.UNKNOWN
                                  || (attempt.told == Operation.Told.APPLIED
                                      && attempt.end > began)));
    } else {
      assertThat(now).as("%s was acknowledged", write.operation).matches(write.shows);
      assertThat(covering)
          .as("message %s stays dropped", write.number)
          .noneMatch(
              drop -> drop.wasTold(Operation.Told.APPLIED) && drop.attempts.get(0).start > told);
    }
  }

  private void stream(Node node, Operation operation, WriteOptions options) {
    // Without transactions, a repeat cannot take the message over.
    operation.hasRequestId &= node.stage.hasTransactions();
    String token = operation.token;
    try (MessageStream<Reply> stream = node.replies.stream(ID, Reply::of, options)) {
      long number = stream.started().number();
      note(operation, number, now -> true);
      stream.append(token);
      node.stage.sleep(Duration.ofMillis(Math.floorMod(token.hashCode(), 400)));
      stream.flush();
      note(
          operation,
          number,
          now -> now.revision() > 1 || now.message().orElseThrow().tokens.get(0).startsWith(token));
      stream.append("!");
      if (operation.kind.equals("finish")) {
        stream.finish();
        note(
            operation,
            number,
            now ->
                now.finished()
                    && now.message().stream()
                        .allMatch(reply -> reply.tokens.get(0).equals(token + "!")));
      }
    }
  }

  private boolean poll(Node node) {
    Copy before = copy.get();
    MessageChanges<Reply> changes = node.replies.messages(ID).poll(before.cursor);
    NavigableMap<Long, Posted<Reply>> messages =
        new TreeMap<>(before.messages.headMap(changes.keepThrough(), true));
    if (messages.size() < before.messages.size()) {
      node.tally.count("a poller told of a drop");
    }
    changes.messages().forEach(posted -> messages.put(posted.number(), posted));
    messages.descendingMap().values().stream()
        .filter(posted -> !posted.finished())
        .skip(FOLLOWED)
        .forEach(posted -> mayBeUnfollowed.add(posted.number()));
    copy.compareAndSet(before, new Copy(changes.cursor(), messages));
    return changes.more();
  }

  private static void mend(Node node) {
    List<Finding> findings = node.replies.mend(ID);
    assertThat(findings).allMatch(Finding::mended);
    findings.forEach(finding -> node.tally.count("mended " + finding.problem()));
  }

  private static void checkWhole(Posted<Reply> posted, Tally tally) {
    int length = posted.message().map(reply -> reply.padding.length()).orElse(0);
    assertThat(length).as("a reader sees no part of a message").isIn(0, 3000, PADDING.length());
    if (length == PADDING.length()) {
      tally.count("a large message");
    }
  }

  private void note(Operation operation, long number, Predicate<Posted<Reply>> shows) {
    highest.accumulateAndGet(number, Math::max);
    written.add(new Written(operation, number, shows));
  }
}
