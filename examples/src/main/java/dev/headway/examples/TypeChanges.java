package dev.headway.examples;

import dev.headway.codec.Codecs;
import dev.headway.state.Codec;
import dev.headway.state.FormerNames;
import dev.headway.state.Id;
import dev.headway.state.Retired;
import java.util.List;

/** Types and codecs for adding, renaming and retiring a field while older deployments run. */
final class TypeChanges {
  record Payee(@Id String iban, String label) {}

  record Payees(List<Payee> all) {}

  record Person(String fullName) {}

  @Retired("ssn")
  record Employee(String fullName) {}

  @FormerNames("Deposit")
  record Credit(long cents) {}

  private TypeChanges() {}

  static Codec<Payees> payeesThroughJackson() {
    Codec<Payees> payees = Codecs.identifying(Ecosystem.jackson(Payees.class), "all[].iban");
    return payees;
  }

  static List<Codec<Person>> phasesOfARename() {
    Codec<Person> first = Codecs.preparingRename(Codecs.of(Person.class), "name", "fullName");
    Codec<Person> second = Codecs.renaming(Codecs.of(Person.class), "name", "fullName");
    return List.of(first, second);
  }

  static Codec<Person> withoutSsn() {
    Codec<Person> lean = Codecs.retiring(Ecosystem.jackson(Person.class), "ssn");
    return lean;
  }
}
