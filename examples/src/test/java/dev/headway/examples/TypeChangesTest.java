package dev.headway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.codec.Codecs;
import dev.headway.examples.TypeChanges.Credit;
import dev.headway.examples.TypeChanges.Employee;
import dev.headway.examples.TypeChanges.Payee;
import dev.headway.examples.TypeChanges.Payees;
import dev.headway.examples.TypeChanges.Person;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TypeChangesTest {
  record NewPayee(String iban, String label, boolean verified) {}

  record NewPayees(List<NewPayee> all) {}

  record OldPerson(String name) {}

  record OldEmployee(String fullName, Optional<String> ssn) {}

  record Deposit(long cents) {}

  private final Headway headway = Headway.on(InMemoryStorage.create());

  @AfterEach
  void close() {
    headway.close();
  }

  @Test
  void anAddedFieldSurvivesAnOlderDeploymentsEdit() {
    Records<NewPayees> newer = headway.records("PAYEES", NewPayees.class);
    newer.create("p", new NewPayees(List.of(new NewPayee("a", "Ann", true))));

    headway
        .records("PAYEES", TypeChanges.payeesThroughJackson())
        .update("p", payees -> new Payees(List.of(new Payee("a", "Annie"))));

    assertThat(newer.get("p").orElseThrow().state().all())
        .containsExactly(new NewPayee("a", "Annie", true));
  }

  @Test
  void aRenameIsRolledOutAndBack() {
    Records<OldPerson> old = headway.records("PERSON", OldPerson.class);
    old.create("p", new OldPerson("A"));

    for (int phase : List.of(0, 1, 0)) {
      headway
          .records("PERSON", TypeChanges.phasesOfARename().get(phase))
          .update("p", person -> new Person(person.fullName() + phase));
    }

    assertThat(old.get("p").orElseThrow().state().name()).isEqualTo("A010");
  }

  @Test
  void aRetiredFieldIsLeftOutOfTheNextVersion() {
    Records<OldEmployee> old = headway.records("EMPLOYEE", OldEmployee.class);
    for (Codec<?> codec : List.of(Codecs.of(Employee.class), TypeChanges.withoutSsn())) {
      old.createOrUpdate("e", any -> new OldEmployee("Ann", Optional.of("123")));

      headway.records("EMPLOYEE", codec).update("e", same -> same);

      assertThat(old.get("e").orElseThrow().state().ssn()).isEmpty();
    }
  }

  @Test
  void aChangeIsReadAfterItsClassIsRenamed() {
    assertThat(WriteOptions.defaults().withChange(new Deposit(5)).getNote().change(Credit.class))
        .contains(new Credit(5));
  }
}
