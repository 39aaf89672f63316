package dev.headway.proof.feed;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.NewMessages;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StreamEndedException;
import dev.headway.port.HistoryMode;
import dev.headway.records.Bounds;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes writes of every kind, as one instance after another, each of which is cut off before its
 * flush.
 */
final class Writer {
  private static final int WRITES_OF_AN_INSTANCE = 60;

  private final Clients clients;
  private final Random random;
  private final HistoryMode mode;
  private final int keys;
  private final Map<String, LongAdder> made;

  /**
   * Prepares a writer of that many records of each type. It counts the kinds of write that it
   * makes.
   */
  Writer(Clients clients, int seed, int keys, Map<String, LongAdder> made) {
    this.clients = clients;
    this.random = new Random(seed);
    this.mode = seed % 3 == 2 ? HistoryMode.TRANSACTION : HistoryMode.AFTER_UPDATE;
    this.keys = keys;
    this.made = made;
  }

  void write(int count) {
    for (int left = count; left > 0; left -= WRITES_OF_AN_INSTANCE) {
      AtomicBoolean dying = new AtomicBoolean();
      AtomicBoolean dead = new AtomicBoolean();
      Link network =
          Faults.refuse("AccessDeniedException")
              .onlyIf(
                  request ->
                      dead.get() || (dying.get() && request.operation().equals("BatchWriteItem")));
      try (Headway headway =
          Headway.builder(
                  DynamoDbStorage.of(clients.open(network, 8), Source.TABLE).withHistory(mode))
              .timeout(Duration.ofMinutes(1))
              .build()) {
        Source source = Source.on(headway);
        for (int written = 1; written < Math.min(left, WRITES_OF_AN_INSTANCE); ) {
          written += writeOne(source) ? 1 : 0;
        }
        headway.flush();
        dying.set(true);
        source.wallets().createOrUpdate(id(), before -> Wallet.of(random.nextInt(100)));
        dead.set(true);
      }
    }
  }

  /** Returns false if the write did not fit what is there. */
  private boolean writeOne(Source source) {
    List<Map.Entry<String, Runnable>> kinds = kinds(source);
    // The earlier kinds are the more frequent.
    Map.Entry<String, Runnable> kind =
        kinds.get(Math.min(random.nextInt(kinds.size()), random.nextInt(2 * kinds.size())));
    try {
      kind.getValue().run();
    } catch (NotFoundException | AlreadyExistsException | StreamEndedException e) {
      return false;
    }
    made.computeIfAbsent(kind.getKey(), name -> new LongAdder()).increment();
    return true;
  }

  private List<Map.Entry<String, Runnable>> kinds(Source source) {
    Records<Wallet> wallets = random.nextInt(4) == 0 ? source.brief() : source.wallets();
    Inbox<String> inbox = source.conversations().of("ann");
    String id = id();
    String text = UUID.randomUUID().toString();
    // A conversation's id is never used again, so those that are written move on.
    String chat = id + "-" + made.getOrDefault("end a conversation", new LongAdder()).sum() / keys;
    Supplier<Long> message =
        () ->
            Math.max(
                1, inbox.get(chat).map(Conversation::messageCount).orElse(0L) - random.nextInt(2));
    Instant time = Instant.EPOCH.plusSeconds(random.nextInt(4));
    return List.of(
        Map.entry(
            "update", () -> wallets.createOrUpdate(id, before -> Wallet.of(random.nextInt(100)))),
        Map.entry("post", () -> inbox.post(started(inbox, chat), text)),
        Map.entry(
            "add",
            () ->
                IntStream.range(0, 2)
                    .forEach(
                        i ->
                            wallets.add(
                                id,
                                wallets.counter("balance", Bounds.none()).by(1),
                                WriteOptions.requestId(text + i)))),
        Map.entry(
            "batch",
            () ->
                Stream.generate(
                        () ->
                            wallets
                                .async()
                                .createOrUpdate(
                                    id, before -> Wallet.of(7), WriteOptions.defaults()))
                    .limit(4)
                    .toList()
                    .forEach(CompletableFuture::join)),
        Map.entry("report", () -> source.devices().record(id, time, text)),
        Map.entry(
            "refusal",
            () ->
                wallets.decide(
                    id, Wallet.Refusal.class, Wallet.withdraw(50), WriteOptions.requestId(text))),
        Map.entry(
            "transfer",
            () ->
                source
                    .headway()
                    .transactions()
                    .run(
                        List.of(source.wallets().ref(id), source.brief().ref(id)),
                        transaction -> {
                          transaction.set(source.wallets().ref(id), Wallet.of(1));
                          transaction.set(source.brief().ref(id), Wallet.of(2));
                        })),
        Map.entry(
            "post several",
            () ->
                inbox.postAll(
                    started(inbox, chat),
                    NewMessages.of(
                        List.of(
                            text,
                            random.nextInt(10) == 0 ? text + "x".repeat(410_000) : "short")))),
        Map.entry("edit", () -> inbox.edit(chat, message.get(), before -> text)),
        Map.entry(
            "stream",
            () -> {
              MessageStream<String> reply = inbox.stream(started(inbox, chat), whole -> whole);
              reply.append(text);
              reply.flush();
              reply.finish();
            }),
        Map.entry(
            "revert", () -> wallets.revert(id, wallets.get(id).map(Version::number).orElse(1L))),
        Map.entry("delete", () -> wallets.delete(id)),
        Map.entry("restore", () -> wallets.restore(id)),
        Map.entry("touch", () -> inbox.touch(chat)),
        Map.entry("erase a message", () -> inbox.eraseMessage(chat, message.get())),
        Map.entry("drop", () -> inbox.dropAfter(chat, message.get() - 1)),
        Map.entry("delete reports", () -> source.devices().deleteAt(id, time)),
        Map.entry("erase", () -> wallets.erase(id)),
        Map.entry(
            "end a conversation",
            () -> {
              inbox.delete(chat);
              if (random.nextBoolean()) {
                inbox.erase(chat);
              }
            }));
  }

  private static String started(Inbox<String> inbox, String id) {
    if (!inbox.isTaken(id)) {
      inbox.start(id, "");
    }
    return id;
  }

  private String id() {
    return "k" + random.nextInt(keys);
  }
}
