package dev.headway.dynamodb;

import static dev.headway.contract.Wallet.deposit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Inbox;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.Decision;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What erase and retention leave in the raw table. */
class ErasureTest {
  private static final String PLANTED = "planted-7f3a";

  @ParameterizedTest
  @EnumSource(names = {"MOTO_AFTER_UPDATE", "MOTO_TRANSACTION"})
  void nothingPlantedIsLeftInAnyItem(Setup setup) {
    try (TestTable table = TestTable.create(setup)) {
      Headway headway = table.open();
      Records<Wallet> wallets =
          headway.records(
              "WALLET",
              Wallet.class,
              RecordOptions.index(
                  Index.of(
                      "GSI2",
                      (id, wallet, time) -> IndexKeys.of(Key.of(wallet.owner()), Key.of(id)))));
      Timeline<String> devices =
          headway.timeline(
              "DEVICE",
              String.class,
              TimelineOptions.index(
                  Index.of(
                      "GSI3", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)))));
      Inbox<String> inbox = headway.conversations(String.class).of(PLANTED);
      headway.ensureTable();
      wallets.create("w1", new Wallet(PLANTED, 0), WriteOptions.defaults().withAuthor(PLANTED));
      IntStream.range(0, 30)
          .forEach(i -> wallets.update("w1", wallet -> new Wallet(PLANTED + i, i)));
      wallets.decide(
          "w1", String.class, wallet -> Decision.refuse(PLANTED), WriteOptions.requestId("r1"));
      table.set("WALLET#w1", "v0", "addedLater", fromS(PLANTED));
      IntStream.range(0, 30)
          .forEach(i -> devices.record("d1", Instant.EPOCH.plusSeconds(i / 2), PLANTED + i));
      inbox.start("c1", PLANTED, ConversationAttribute.of("tag", String.class, "").set(PLANTED));
      IntStream.range(0, 30).forEach(i -> inbox.post("c1", PLANTED));
      inbox
          .artifacts("c1", String.class)
          .update(PLANTED, before -> PLANTED, WriteOptions.requestId("r1"));
      assertThat(dump(table)).contains(PLANTED);

      wallets.erase("w1");
      devices.erase("d1");
      inbox.erase("c1");
      headway.flush();

      assertThat(dump(table)).doesNotContain(PLANTED).contains("REQUEST#r1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MOTO_AFTER_UPDATE", "MOTO_TRANSACTION"})
  void anErasedConversationIsATombstoneAndTheMarkersOfItsRequestIds(Setup setup) {
    try (TestTable table = TestTable.create(setup)) {
      Headway headway = table.open();
      Inbox<String> inbox = headway.conversations(String.class).of("ann");
      inbox.start("c1", PLANTED);
      inbox.post("c1", PLANTED, WriteOptions.requestId("r1"));
      IntStream.range(0, 30).forEach(i -> inbox.edit("c1", 1, message -> PLANTED + i));
      table.set("CONVERSATION#c1", "METADATA", "summary", fromS(PLANTED));
      table.put("CONVERSATION#c1", "SHARED#bob", Map.of());
      inbox.rename("c1", "last");

      inbox.erase("c1");
      headway.flush();

      assertThat(table.sortKeys("CONVERSATION#c1"))
          .containsExactly("METADATA", "REQUEST#r1", "SHARED#bob");
      assertThat(table.get("CONVERSATION#c1", "METADATA").keySet())
          .allMatch(name -> name.matches("hw_.*|PK|SK|Latest"));
      assertThat(dump(table)).doesNotContain(PLANTED);
    }
  }

  @Property(seed = "11", tries = 4, shrinking = ShrinkingMode.OFF)
  void nothingPlantedIsLeftWhateverTheIdsAndNames(@ForAll("names") List<String> names) {
    try (TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      Headway headway = table.open();
      Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
      Timeline<String> devices =
          headway.timeline(
              "DEVICE",
              String.class,
              TimelineOptions.index(
                  Index.of(
                      "GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)))));
      Inbox<String> inbox = headway.conversations(String.class).of(names.get(0));
      headway.ensureTable();
      for (String id : names) {
        wallets.create(
            id,
            new Wallet(PLANTED, 0),
            WriteOptions.defaults().withReason(PLANTED).withChange(new Wallet(PLANTED, 1)));
        inbox.start(id, PLANTED);
        for (String name : names) {
          wallets.decide(
              id, String.class, wallet -> Decision.refuse(PLANTED), WriteOptions.requestId(name));
          devices.record(id, Instant.EPOCH, PLANTED + name);
          inbox
              .artifacts(id, String.class)
              .update(name, before -> PLANTED, WriteOptions.defaults().withAuthor(PLANTED));
        }
        inbox.post(id, PLANTED, WriteOptions.requestId(id));
      }
      assertThat(dump(table)).contains(PLANTED);

      names.stream()
          .flatMap(
              id ->
                  Stream.<Runnable>of(
                      () -> wallets.erase(id), () -> devices.erase(id), () -> inbox.erase(id)))
          .map(erase -> CompletableFuture.runAsync(erase, task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
      headway.flush();

      assertThat(dump(table)).doesNotContain(PLANTED);
    }
  }

  /**
   * Texts of any characters, half of them from those that have a meaning in keys or lie at an end
   * of their order.
   */
  @Provide
  Arbitrary<List<String>> names() {
    Arbitrary<Integer> any =
        Arbitraries.integers()
            .between(0, Character.MAX_CODE_POINT)
            .filter(point -> Character.getType(point) != Character.SURROGATE);
    Arbitrary<String> text =
        Arbitraries.oneOf(any, Arbitraries.of(0, 0x23, 0x24, 0x7E, 0xFFFF, 0x10FFFF))
            .map(Character::toString)
            .list()
            .ofMinSize(1)
            .ofMaxSize(5)
            .map(parts -> String.join("", parts));
    return text.list().ofSize(3).uniqueElements();
  }

  @Test
  void aConversationIsErasedWholeThroughALayoutWithOtherPrefixes() {
    try (TestTable prefixed = TestTable.create(Setup.MOTO_TRANSACTION)) {
      Inbox<String> inbox =
          prefixed
              .open(
                  prefixed
                      .storage(prefixed.raw)
                      .withLayout(TableLayout.defaults().withContentPrefixes("TEXT#", "DOC#")))
              .conversations(String.class)
              .of("ann");
      inbox.start("c1", "");
      inbox.post("c1", "secret", WriteOptions.requestId("r"));
      inbox.artifacts("c1", String.class).update("plan", before -> "secret");
      prefixed.put("CONVERSATION#c1", "THEIRS", Map.of());

      prefixed.open().conversations(String.class).of("ann").erase("c1");

      assertThat(prefixed.sortKeys("CONVERSATION#c1"))
          .containsExactly("METADATA", "REQUEST#r", "THEIRS");
    }
  }

  @Test
  void aNameAtTheVeryEndOfTheOrderIsErasedToo() {
    String last = Character.toString(Character.MAX_CODE_POINT).repeat(3);
    try (TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      Headway headway = table.open();
      Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
      Inbox<String> inbox = headway.conversations(String.class).of("ann");
      wallets.create("w1", Wallet.of(0));
      wallets.decide(
          "w1", String.class, wallet -> Decision.refuse(PLANTED), WriteOptions.requestId(last));
      inbox.start("c1", "");
      inbox.artifacts("c1", String.class).put(last, PLANTED);
      headway.flush();
      assertThat(inbox.artifacts("c1", String.class).list().stream()).hasSize(1);

      wallets.erase("w1");
      inbox.erase("c1");
      headway.flush();

      assertThat(dump(table)).doesNotContain(PLANTED);
    }
  }

  @Test
  void theTtlIsInEpochSecondsOnVersionsAndNeverOnTheHead() {
    try (TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      Headway headway =
          table.open(
              Headway.builder(
                  table
                      .storage(table.raw)
                      .withClock(InstantSource.fixed(Instant.ofEpochSecond(1_700_000_000)))));
      Records<Wallet> wallets =
          headway.records(
              "WALLET",
              Wallet.class,
              RecordOptions.<Wallet>defaults().keepFor(Duration.ofHours(1)));
      headway.ensureTable();

      wallets.create("w1", Wallet.of(0));
      wallets.update("w1", deposit(1));
      headway.flush();

      assertThat(table.get("WALLET#w1", "v0000000000000000001"))
          .containsEntry("hw_ttl", fromN("1700003600"));
      assertThat(table.get("WALLET#w1", "v0")).doesNotContainKey("hw_ttl");
      assertThat(
              table
                  .raw
                  .describeTimeToLive(request -> request.tableName(table.name))
                  .timeToLiveDescription()
                  .attributeName())
          .isEqualTo("hw_ttl");
    }
  }

  private static String dump(TestTable table) {
    return table.scan().stream()
        .flatMap(item -> item.values().stream())
        .map(
            value ->
                value.b() == null ? value.toString() : new String(value.b().asByteArray(), UTF_8))
        .collect(Collectors.joining());
  }
}
