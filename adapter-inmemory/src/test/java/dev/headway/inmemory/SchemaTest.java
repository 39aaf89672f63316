package dev.headway.inmemory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.codec.Codecs;
import dev.headway.codec.Upcaster;
import dev.headway.errors.UnreadableStateException;
import dev.headway.records.Records;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A type that changes over the years. */
class SchemaTest {
  record First(String name, long cents) {}

  record Second(String fullName, long cents) {}

  record Third(String fullName, BigDecimal euros) {}

  private final Upcaster rename = Upcaster.rename("name", "fullName");

  private final Headway headway = Headway.on(InMemoryStorage.create());
  private final Records<First> first = headway.records("P", First.class);
  private final Records<Second> second =
      headway.records("P", Codecs.upcasting(Codecs.of(Second.class), rename));
  private final Records<Third> third =
      headway.records("P", Codecs.upcasting(Codecs.of(Third.class), rename, SchemaTest::toEuros));

  @AfterEach
  void close() {
    headway.close();
  }

  @Test
  void everyOldVersionIsReadInTheNewestSchema() {
    first.create("p1", new First("Ann", 150));
    second.update("p1", person -> new Second(person.fullName(), 200));
    third.update("p1", person -> person);

    assertThat(
            third.history("p1").stream()
                .map(version -> version.state().fullName() + " " + version.state().euros()))
        .containsExactly("Ann 1.50", "Ann 2.00", "Ann 2.00");
  }

  @Test
  void aRenameKeepsAnItemThatHasOnlyTheNewName() {
    headway.records("P", Second.class).create("p1", new Second("Ann", 1));

    assertThat(second.get("p1").orElseThrow().state()).isEqualTo(new Second("Ann", 1));
  }

  record FirstTeam(List<First> members) {}

  record SecondTeam(List<Second> members) {}

  @Test
  void aRenameReachesNestedFields() {
    headway.records("T", FirstTeam.class).create("t1", new FirstTeam(List.of(new First("Ann", 1))));
    Upcaster nested = Upcaster.rename("members[].name", "fullName");

    assertThat(
            headway
                .records("T", Codecs.upcasting(Codecs.of(SecondTeam.class), nested))
                .get("t1")
                .orElseThrow()
                .state()
                .members())
        .containsExactly(new Second("Ann", 1));
  }

  @Test
  void anOldDeploymentRefusesALaterSchemaAndChangesNothing() {
    third.create("p1", new Third("Ann", BigDecimal.ONE));

    assertThatThrownBy(() -> first.get("p1"))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContaining("schema 3");
    assertThatThrownBy(() -> second.update("p1", person -> person))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContaining("schema 3");
    assertThat(third.history("p1").stream()).hasSize(1);
  }

  private static Attributes toEuros(Attributes older) {
    return older
        .with("cents", null)
        .with("euros", new Value.Num(BigDecimal.valueOf(older.number("cents"), 2)));
  }
}
