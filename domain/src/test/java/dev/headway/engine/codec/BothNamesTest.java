package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.alias;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.checked;
import static dev.headway.engine.codec.Rewrites.converting;
import static dev.headway.engine.codec.Rewrites.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** States that a mapper rejects because they hold one field under two names. */
class BothNamesTest {
  record Person(String name, String nick) {}

  record Team(String name, String nick, List<Person> people) {}

  record Trip(String from, String to) {}

  private static final Codec<Person> PERSON = reading(Person.class, BothNamesTest::strictAlias);

  @Test
  void twoNamesWithOneValueAreReadAsOneAndAnotherFieldWithThatValueStays() {
    assertThat(checked(PERSON).decode("r", state("{fullName: ann, name: ann, nick: ann}")))
        .isEqualTo(new Person("ann", "ann"));
  }

  @Test
  void theyAreReadAtAnyDepthBesideMapsThatHaveOnlyOneName() {
    Attributes stored =
        state("{name: all, people: [{fullName: a, name: a}, {fullName: b, nick: n}, {name: c}]}");

    assertThat(checked(reading(Team.class, BothNamesTest::strictAlias)).decode("r", stored))
        .isEqualTo(
            new Team(
                "all",
                null,
                List.of(new Person("a", null), new Person("b", "n"), new Person("c", null))));
  }

  @Test
  void aChangeIsWrittenUnderBoth() {
    assertStores(
        PERSON,
        "{fullName: ann, name: ann}",
        person -> new Person("bob", null),
        "{fullName: bob, name: bob}");
  }

  @Test
  void twoNamesWithDifferentValuesAreUnreadableUntilOneIsRetired() {
    String stored = "{fullName: old, name: ann, nick: old}";

    assertUnreadable(PERSON, stored, "two names");
    assertThat(checked(Codecs.retiring(PERSON, "fullName")).decode("r", state(stored)))
        .isEqualTo(new Person("ann", "old"));
  }

  @Test
  void twoFieldsThatOnlyHappenToBeEqualAreNotHiddenToGetPastACheck() {
    Codec<Trip> codec =
        reading(
            Trip.class,
            trip -> {
              if (Objects.equals(trip.get("from"), trip.get("to"))) {
                throw new IllegalArgumentException("it leads nowhere");
              }
              return trip;
            });

    assertUnreadable(codec, "{from: a, to: a}", "it leads nowhere");
  }

  @Test
  void manyEqualFieldsCostALimitedNumberOfDecodes() {
    AtomicInteger decodes = new AtomicInteger();
    Codec<Person> counting =
        converting(
            PERSON,
            stored -> {
              decodes.incrementAndGet();
              return stored;
            });
    String zeros =
        IntStream.range(0, 240).mapToObj("zero%s: 0"::formatted).collect(Collectors.joining(","));

    assertThat(checked(counting).decode("r", state("{fullName: a, name: a, " + zeros + "}")).name())
        .isEqualTo("a");
    assertThat(decodes).hasValueLessThan(100);
  }

  private static void assertUnreadable(Codec<?> codec, String stored, String why) {
    assertThatThrownBy(() -> checked(codec).decode("r", state(stored)))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessage("r: the stored state cannot be read: " + why);
  }

  private static Attributes strictAlias(Attributes map) {
    if (map.get("name") != null && map.get("fullName") != null) {
      throw new IllegalArgumentException("two names");
    }
    return alias("fullName", "name").apply(map);
  }
}
