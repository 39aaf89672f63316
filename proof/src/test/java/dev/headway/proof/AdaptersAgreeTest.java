package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.contract.TimedStorage;
import dev.headway.conversations.Inbox;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.HeadwayException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.Storage;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import dev.headway.timelines.Timeline;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Random sequences of calls get the same answers, and the same errors, from both adapters. */
class AdaptersAgreeTest {
  record Item(String text, BigDecimal amount, Set<String> tags) {}

  record Step(int verb, String id, Item item, int number) {}

  private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");
  private static final Index<Item> BY_AMOUNT =
      Index.of(
          "GSI2",
          (id, item, time) -> IndexKeys.of(Key.of("all"), Key.of(item.amount(), item.text(), id)));
  private static final int VERBS = 16;

  private static LocalServer moto;

  @BeforeContainer
  static void start() {
    moto = LocalServer.moto();
  }

  @AfterContainer
  static void stop() {
    moto.close();
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<String> text = Arbitraries.of("", "a", "a b", "a#b", "é", "\uFF5E", "👛");
    Arbitrary<BigDecimal> amount =
        Arbitraries.of(
                "0", "-0.10", "10.50", "1E+3", "1E-130", "1" + "0".repeat(100), "9".repeat(39))
            .map(BigDecimal::new);
    Arbitrary<Item> item = Combinators.combine(text, amount, text.set().ofMaxSize(3)).as(Item::new);
    return Combinators.combine(
            Arbitraries.integers().between(0, VERBS * 100),
            Arbitraries.of("x", "x", "x#v0"),
            item,
            Arbitraries.integers().between(0, 4))
        .as(Step::new)
        .list()
        .ofSize(50);
  }

  @Property(tries = 12, seed = "2027", shrinking = ShrinkingMode.OFF)
  void bothGiveTheSameAnswers(@ForAll("steps") List<Step> steps) {
    try (Clients clients = new Clients(moto.endpoint())) {
      Storage table =
          DynamoDbStorage.of(clients.open(Link.clear(), 10), "agree-" + UUID.randomUUID());
      assertThat(answers(table, steps))
          .containsExactlyElementsOf(answers(InMemoryStorage.create(), steps));
    }
  }

  private static List<String> answers(Storage storage, List<Step> steps) {
    AtomicLong seconds = new AtomicLong();
    try (Headway headway =
        Headway.on(new TimedStorage(storage, () -> NOON.plusSeconds(seconds.get())))) {
      Records<Item> records =
          headway.records("ITEM", Item.class, RecordOptions.index(BY_AMOUNT).keepLast(4));
      Timeline<Item> timeline = headway.timeline("ITEM", Item.class);
      Inbox<Item> inbox = headway.conversations(Item.class).of("ann");
      headway.ensureTable();
      inbox.start("x", "");
      List<String> answers = new ArrayList<>();
      for (Step step : steps) {
        seconds.incrementAndGet();
        try {
          answers.add(String.valueOf(perform(step, records, timeline, inbox)));
        } catch (HeadwayException e) {
          answers.add(e.toString());
        }
      }
      return answers;
    }
  }

  private static Object perform(
      Step step, Records<Item> records, Timeline<Item> timeline, Inbox<Item> inbox) {
    return switch (step.verb % VERBS) {
      case 0 -> records.create(step.id, step.item);
      case 1, 2 -> records.createOrUpdate(step.id, before -> step.item);
      case 3 ->
          records.update(
              step.id,
              before -> step.item,
              WriteOptions.requestId("r" + step.number).withExpectedVersion(step.number + 1));
      case 4 -> step.number < 2 ? records.delete(step.id) : records.restore(step.id);
      case 5 -> records.revert(step.id, step.number);
      case 6 ->
          Arrays.asList(
              records.history(step.id).newestFirst().page(step.number),
              records.asOf(step.id, NOON.plusSeconds(10L * step.number)));
      case 7 -> records.diff(step.id, step.number, step.number + 1);
      case 8 -> records.query(BY_AMOUNT, Key.of("all")).stream().toList();
      case 9, 10 -> timeline.record(step.id, NOON.minusNanos(step.number), step.item);
      case 11 ->
          List.of(
              timeline.reports(step.id).stream().toList(),
              timeline.asOf(step.id, NOON.minusNanos(step.number)));
      case 12 -> inbox.post(step.id, step.item);
      case 13 -> inbox.edit(step.id, step.number, before -> step.item);
      case 14 -> inbox.artifacts(step.id, Item.class).put(step.item.text, step.item);
      default ->
          List.of(
              inbox.recent().stream().toList(),
              inbox.messages(step.id).after(step.number).page(3),
              inbox.artifacts(step.id, Item.class).list().stream().toList());
    };
  }
}
