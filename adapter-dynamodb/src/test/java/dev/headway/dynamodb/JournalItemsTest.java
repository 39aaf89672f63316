package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.Addition;
import dev.headway.port.RecordKey;
import dev.headway.port.Retention;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Request;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A journal as the table holds it, and as it is billed. */
class JournalItemsTest {
  record Account(BigDecimal balance) {}

  private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final Headway headway = table.open(table.storage(table.client).withClock(() -> NOON));
  private final Records<Account> accounts = headway.records("ACCOUNT", Account.class);
  private final Counter<Account> balance = accounts.counter("balance", Bounds.atLeast(0));

  @BeforeEach
  void create() {
    accounts.create("a", new Account(new BigDecimal("1.50")));
    headway.flush();
  }

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void theHeadShowsTheCurrentStateAndHasAJournalOnlyUntilTheNextCommit() {
    Set<String> before = head().keySet();
    assertThat(before).doesNotContain("hw_journal", "hw_add", "hw_base", "hw_open");

    assertThat(table.requests(headway, () -> accounts.add("a", balance.by(new BigDecimal("0.5")))))
        .isEqualTo(Map.of("UpdateItem", 1L, "BatchWriteItem", 1L));
    assertThat(table.meter.writeUnits()).isEqualTo(2);
    assertThat(head())
        .containsEntry("balance", fromN("2"))
        .containsEntry("Latest", fromN("2"))
        .containsEntry("hw_format", fromN("2"))
        .containsKeys("hw_journal", "hw_add");

    assertThat(accounts.update("a", same -> same).state().balance())
        .isEqualTo(new BigDecimal("2.00"));
    assertThat(head()).containsEntry("hw_format", fromN("1"));
    assertThat(head().keySet().stream().filter(name -> !before.contains(name)))
        .containsExactly("hw_open");
  }

  @Test
  void anEntryIsStoredAsTheManualSays() {
    Attributes amounts = Attributes.builder(1).put("n", 5).build();
    Addition entry =
        new Addition(
            "AAECAwQFBgcICQoL",
            Instant.ofEpochMilli(1),
            List.of(
                new Addition.Part(amounts, Attributes.EMPTY, new Retention(3, 4), "r1", "f"),
                new Addition.Part(amounts, Attributes.EMPTY, new Retention(3, 4), "", "")));

    assertThat(JournalElements.of(entry))
        .containsExactly(
            fromS("r1"),
            AttributeValue.fromB(
                SdkBytes.fromByteArray(
                    HexFormat.of()
                        .parseHex(
                            "000102030405060708090a0b"
                                + "02"
                                + "1d"
                                + "01016e04000105"
                                + "0304"
                                + "0166"
                                + "20"))));
  }

  @Test
  void theMeterBillsTheHeadWithItsJournalUntilThatIsTrimmed() {
    Headway other = table.open();
    for (int i = 0; i < 40; i++) {
      Headway instance = i % 2 == 0 ? headway : other;
      instance
          .records("ACCOUNT", Account.class)
          .add("a", balance.by(1), WriteOptions.defaults().withReason("x".repeat(400)));
      instance.flush();
    }
    long journalBytes =
        head().get("hw_journal").l().stream()
            .mapToLong(element -> element.b().asByteArray().length)
            .sum();
    table.meter.reset();

    table
        .storage(table.client)
        .versions()
        .claim(new RecordKey("ACCOUNT", "a"), Duration.ofSeconds(10));

    assertThat(head()).containsKey("hw_base");
    assertThat(journalBytes).isGreaterThan(1024);
    assertThat(table.meter.writeUnits())
        .isBetween((journalBytes + 150) / 1024 + 1, (journalBytes + 700) / 1024 + 1);
  }

  @Test
  void aCounterThatOtherCodeHasMadeNoNumberIsATypedErrorAndCanStillBeErased() {
    accounts.add("a", balance.by(1));
    table.set("ACCOUNT#a", "v0", "balance", fromS("plenty"));

    assertThatThrownBy(() -> accounts.add("a", balance.by(1)))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContaining("balance");
    assertThat(head())
        .containsEntry("Latest", fromN("2"))
        .containsEntry("balance", fromS("plenty"));
    assertThat(accounts.erase("a").number()).isEqualTo(3);
  }

  @Test
  void aDamagedJournalIsATypedErrorOrAnotherJournal() {
    accounts.add("a", balance.by(1), WriteOptions.requestId("r1").withReason("why"));
    Map<String, AttributeValue> sound = head();
    byte[] entry = sound.get("hw_journal").l().get(1).b().asByteArray();
    HeadItems heads =
        new Table(table.raw, table.name, TableLayout.defaults(), new Billing(null)).heads;
    Random random = new Random(1);
    int refused = 0;

    for (int i = 0; i < 2000; i++) {
      byte[] damaged =
          Arrays.copyOf(entry, i % 4 == 0 ? random.nextInt(entry.length + 3) : entry.length);
      if (damaged.length > 0) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Map<String, AttributeValue> item = new HashMap<>(sound);
      item.put(
          "hw_journal",
          AttributeValue.fromL(
              List.of(fromS("r1"), AttributeValue.fromB(SdkBytes.fromByteArray(damaged)))));
      try {
        assertThat(heads.read(new RecordKey("ACCOUNT", "a"), item).latest()).isEqualTo(2);
      } catch (DamagedDataException e) {
        refused++;
      }
    }

    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void anAddIsAppliedOnceWhenTheSdkResendsIt() {
    Records<Account> resending =
        table.open(table.storage(table.resending())).records("ACCOUNT", Account.class);
    for (Link fault :
        List.of(
            Faults.loseReply(),
            Faults.failAfterApplying(),
            Faults.duplicate(),
            Faults.loseRequest())) {
      table.network = fault.onlyIf(Faults.first(1, Request::isCommit));
      resending.add("a", balance.by(1));
    }

    assertThat(head()).containsEntry("balance", fromN("5.5")).containsKey("hw_journal");
  }

  private Map<String, AttributeValue> head() {
    return table.get("ACCOUNT#a", "v0");
  }
}
