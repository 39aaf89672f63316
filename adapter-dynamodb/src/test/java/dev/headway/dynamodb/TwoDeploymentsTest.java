package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.codec.Codecs;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.state.Codec;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instances that differ, or race, on one table. */
class TwoDeploymentsTest {
  private static final Instant NINE = Instant.parse("2020-11-10T09:00:00Z");
  private static final Key ALL = Key.of("all");
  private static final Index<String> BY_STATE =
      Index.of("GSI2", (id, state, time) -> IndexKeys.of(ALL, Key.of(state)));

  record Person(String name, Optional<String> ssn) {}

  record OldPerson(String name) {}

  record Ticket(String stage, long count) {}

  private final TestTable table = new TestTable(Setup.MOTO_AFTER_UPDATE);
  private final Headway headway = table.open();

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void aRevertGivesAnEarlierOccupantOfTheIdNothingOfTheLaterOnes() {
    headway.ensureTable();
    Records<Person> people = headway.records("PERSON", Person.class);
    Records<OldPerson> older = headway.records("PERSON", OldPerson.class);
    people.create("p1", new Person("ann", Optional.empty()));
    people.delete("p1");
    people.create("p1", new Person("bob", Optional.of("Bob's")));
    older.revert("p1", 1);
    assertThat(people.get("p1").map(Version::state)).contains(new Person("ann", Optional.empty()));

    people.update("p1", ann -> new Person("Ann", Optional.of("Ann's")));
    older.revert("p1", 4);
    assertThat(people.get("p1").map(Version::state))
        .contains(new Person("ann", Optional.of("Ann's")));
  }

  @Test
  void keysThatRestOnAValueWhichTheTypeMisreadsStayOrTheWriteIsRefused() {
    Index<Ticket> byStage =
        Index.of(
            "GSI2",
            (id, ticket, time) ->
                IndexKeys.of(Key.of(ticket.stage()), Key.of(ticket.count() / 10)));
    Records<Ticket> newer = headway.records("TICKET", Ticket.class, RecordOptions.index(byStage));
    headway.ensureTable();
    Codec<Ticket> knowsOnlyOpen =
        Codecs.ofMaps(
            ticket -> Map.of("stage", ticket.stage(), "count", ticket.count()),
            map ->
                new Ticket(
                    "OPEN".equals(map.get("stage")) ? "OPEN" : "UNKNOWN",
                    ((BigDecimal) map.get("count")).longValue()));
    Records<Ticket> older =
        table.open().records("TICKET", knowsOnlyOpen, RecordOptions.index(byStage));
    newer.create("t1", new Ticket("ESCALATED", 0));

    older.update("t1", ticket -> new Ticket(ticket.stage(), 1));
    assertThatThrownBy(() -> older.update("t1", ticket -> new Ticket(ticket.stage(), 10)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("GSI2");

    assertThat(newer.query(byStage, Key.of("ESCALATED")).stream().map(Version::state))
        .containsExactly(new Ticket("ESCALATED", 1));
  }

  @Test
  void anInstanceWithOtherShardsThanTheRepairedOnesIsRefusedUntilTheIndexIsReleased() {
    Records<String> four =
        headway.records("NOTE", String.class, RecordOptions.index(BY_STATE.withShards(4)));
    Conversations<String> listed =
        headway.conversations(
            String.class, ConversationOptions.<String>defaults().withAdminList(4));
    headway.ensureTable();
    four.repairIndexes(ScanOptions.defaults());
    listed.repairIndexes(ScanOptions.defaults());
    Headway script = table.open();
    Records<String> one = script.records("NOTE", String.class, RecordOptions.index(BY_STATE));
    Conversations<String> two =
        script.conversations(String.class, ConversationOptions.<String>defaults().withAdminList(2));

    for (Runnable call :
        List.<Runnable>of(
            () -> one.query(BY_STATE, ALL).page(1),
            () -> one.create("n1", "x"),
            two::all,
            () -> two.of("ann").start("c1", ""))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContaining("4 shards");
    }
    four.releaseIndex("GSI2");
    assertThat(one.create("n1", "x").number()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReportThatIsDeletedOnItsWayToTheHeadIsNotListed(boolean first) {
    Timeline<String> devices = devices(headway);
    headway.ensureTable();
    if (!first) {
      devices.record("d1", NINE, "kept");
    }
    Timeline<String> elsewhere = devices(table.open(table.storage(table.raw)));
    Link deleting =
        (request, next) -> {
          elsewhere.deleteAt("d1", NINE.plusSeconds(1));
          return next.send(request);
        };
    table.network =
        deleting.onlyIf(
            Faults.first(1, request -> request.json().at("/Item/SK/S").asText().equals("CURRENT")));

    devices.record("d1", NINE.plusSeconds(1), "deleted");

    assertThat(devices.query(BY_STATE, ALL).stream().map(Report::state))
        .isEqualTo(first ? List.of() : List.of("kept"));
  }

  @Test
  void noTimelinesIdReachesAnothersHead() {
    Timeline<String> devices = devices(headway);
    headway.ensureTable();
    devices.record("x", "kept");
    devices.record("x#hw_current", "erased");

    devices.erase("x#hw_current");

    assertThat(devices.query(BY_STATE, ALL).stream().map(Report::id)).containsExactly("x");
  }

  @Test
  void whatIsLeftOfAConversationWithoutItsHeadPassesToNobodyAndCanBeErased() {
    Conversations<String> conversations = headway.conversations(String.class);
    headway.ensureTable();
    Inbox<String> inbox = conversations.of("ann");
    inbox.start("c1", "");
    inbox.post("c1", "secret");
    inbox.artifacts("c1", String.class).put("plan", "secret");
    headway.flush();
    table.delete("CONVERSATION#c1", "METADATA");

    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings())
        .map(Finding::problem)
        .containsExactly(Finding.Problem.ORPHANED);
    assertThatThrownBy(() -> table.open().conversations(String.class).of("bob").start("c1", ""))
        .isInstanceOf(AlreadyExistsException.class);
    inbox.erase("c1");

    assertThat(table.sortKeys("CONVERSATION#c1")).containsExactly("METADATA");
  }

  @Test
  void anArtifactsTimesCanBeMendedAndARecordsOnlyWithItsIndexes() {
    Records<String> indexed = headway.records("NOTE", String.class, RecordOptions.index(BY_STATE));
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    headway.ensureTable();
    inbox.start("c1", "");
    try (Headway ahead =
        Headway.on(
            table.storage(table.raw).withClock(() -> Instant.now().plus(Duration.ofDays(400))))) {
      ahead
          .conversations(String.class)
          .of("ann")
          .artifacts("c1", String.class)
          .put("plan", "draft");
      ahead.records("NOTE", String.class).create("n1", "x");
    }
    indexed.repairIndexes(ScanOptions.defaults());
    Artifacts<String> artifacts = inbox.artifacts("c1", String.class);

    assertThat(artifacts.mend("plan"))
        .map(Finding::problem)
        .containsExactly(Finding.Problem.FUTURE_TIME);
    assertThat(artifacts.put("plan", "final").time()).isBefore(Instant.now().plusSeconds(1));
    assertThatThrownBy(() -> table.open().records("NOTE", String.class).mend("n1"))
        .isInstanceOf(LayoutMismatchException.class);
  }

  private static Timeline<String> devices(Headway instance) {
    return instance.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
  }
}
