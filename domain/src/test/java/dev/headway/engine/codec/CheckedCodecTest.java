package dev.headway.engine.codec;

import static dev.headway.engine.codec.Rewrites.checked;
import static dev.headway.engine.codec.Rewrites.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.codec.Upcaster;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Id;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What a write keeps of the stored state. */
class CheckedCodecTest {
  record Payee(int id, String label, String secret) {}

  record Book(List<Payee> list, Set<Payee> set, String extra) {}

  record OldPayee(int id, String label) {}

  record OldBook(List<OldPayee> list, Set<OldPayee> set) {}

  record KeyedPayee(@Id int id, String label) {}

  record KeyedBook(List<KeyedPayee> list, Set<KeyedPayee> set) {}

  private static final Codec<Book> NEW = Codecs.of(Book.class);
  private static final Codec<OldBook> OLD = Codecs.of(OldBook.class);
  private static final Codec<KeyedBook> KEYED = Codecs.of(KeyedBook.class);

  @Property(seed = "1", tries = 500)
  void anUnknownFieldStaysWithItsValueOrTheWriteIsRefused(
      @ForAll Random random, @ForAll boolean keyed) {
    List<Payee> payees =
        IntStream.range(0, 6)
            .mapToObj(id -> new Payee(id, "old", id % 3 == 0 ? null : "of " + id))
            .toList();
    Book before = spread(payees, random);
    List<Payee> next =
        new ArrayList<>(
            Stream.concat(before.list().stream(), before.set().stream())
                .sorted(Comparator.comparing(Payee::id))
                .toList());
    boolean edits = random.nextBoolean();
    next.replaceAll(
        p -> edits && random.nextInt(3) == 0 ? new Payee(p.id(), "new", p.secret()) : p);
    boolean adds = random.nextBoolean();
    if (adds) {
      next.add(new Payee(9, "new", null));
    }
    Book intended = spread(next, random);
    Codec<?> codec = keyed ? KEYED : OLD;

    try {
      assertThat(NEW.decode(replace(codec, before, intended))).isEqualTo(intended);
    } catch (InvalidInputException refused) {
      assertThat(!keyed && (edits || adds)).as(refused.getMessage()).isTrue();
    }
  }

  @Test
  void aRevertWritesTheEarlierUnknownFieldsAndLaterOnesOnlyOfTheSameValue() {
    Attributes earlier =
        NEW.encode(
            new Book(
                List.of(
                    new Payee(1, "a", "then"), new Payee(2, "b", null), new Payee(3, "c", null)),
                Set.of(),
                null));
    Attributes current =
        NEW.encode(
            new Book(
                List.of(
                    new Payee(3, "c", "3"), new Payee(2, "edited", "2"), new Payee(1, "a", "now")),
                Set.of(),
                "later"));

    Book keyed = NEW.decode(checked(KEYED).revert("r", earlier, current).attributes());
    Book plain = NEW.decode(checked(OLD).revert("r", earlier, current).attributes());

    assertThat(keyed.list()).extracting(Payee::secret).containsExactly("then", "2", "3");
    assertThat(plain.list()).extracting(Payee::secret).containsExactly("then", null, "3");
    assertThat(plain.extra()).isEqualTo("later");
  }

  @Test
  void aRetiredFieldIsLeftOutOfEveryStateThatIsWrittenAgain() {
    Attributes stored = NEW.encode(new Book(List.of(new Payee(1, "a", "ssn")), Set.of(), "kept"));
    Attributes lean = NEW.encode(new Book(List.of(new Payee(1, "a", null)), Set.of(), "kept"));
    CheckedCodec<OldBook> codec = checked(Codecs.retiring(OLD, "list[].secret"));

    assertThat(codec.withoutRetired("r", stored)).isEqualTo(lean);
    assertThat(codec.withoutRetired("r", lean)).isSameAs(lean);
    assertThat(codec.revert("r", stored, stored).attributes()).isEqualTo(lean);
  }

  record Person(String fullName) {}

  @Test
  void aViewHasOnlyTheTypesFieldsUnderTheTypesNames() {
    Attributes stored = Attributes.builder(2).put("name", "Ann").put("unknown", 1).build();
    Codec<Person> plain = Codecs.of(Person.class);

    for (Codec<Person> codec :
        List.of(
            Codecs.preparingRename(plain, "name", "fullName"),
            Codecs.renaming(plain, "name", "fullName"),
            Codecs.upcasting(plain, Upcaster.rename("name", "fullName")))) {
      assertThat(checked(codec).view("r", stored)).isEqualTo(plain.encode(new Person("Ann")));
    }
  }

  @Test
  void aStateWithoutUnknownFieldsIsNotProbed() {
    AtomicInteger decodes = new AtomicInteger();
    Codec<Person> codec =
        Codecs.ofMaps(
            person -> Map.of("name", person.fullName()),
            map -> new Person(map.get("name") + "".repeat(decodes.incrementAndGet())));

    update(codec, codec.encode(new Person("a")), person -> new Person("b"));

    assertThat(decodes).hasValue(2);
  }

  @Test
  void aCodecThatWritesOtherValuesEachTimeStillWorks() {
    AtomicInteger nonce = new AtomicInteger();
    Codec<List<String>> codec =
        Codecs.ofMaps(
            texts ->
                Map.of(
                    "texts",
                    texts.stream()
                        .map(text -> Map.of("sealed", text + nonce.incrementAndGet()))
                        .toList()),
            map ->
                ((List<?>) map.get("texts"))
                    .stream()
                        .map(each -> ((Map<?, ?>) each).get("sealed").toString().substring(0, 1))
                        .toList());

    Attributes next =
        update(
            codec,
            codec.encode(List.of("a", "b")).with("unknown", Value.Num.of(1)),
            texts -> List.of("c"));

    assertThat(codec.decode(next)).containsExactly("c");
    assertThat(next.number("unknown")).isEqualTo(1);
  }

  @Test
  void aLargeSetWithUnknownFieldsIsMatchedInAFewDecodes() {
    AtomicInteger decodes = new AtomicInteger();
    Codec<OldBook> counting =
        new Codec<>() {
          @Override
          public Attributes encode(OldBook value) {
            return OLD.encode(value);
          }

          @Override
          public OldBook decode(Attributes attributes) {
            decodes.incrementAndGet();
            return OLD.decode(attributes);
          }
        };
    // The unknown field sorts first, so the stored order is not the known one.
    List<Value> elements =
        IntStream.range(0, 3000)
            .<Value>mapToObj(id -> Attributes.builder(2).put("a", id).put("id", -id).build())
            .toList();

    Attributes next =
        update(
            counting,
            Attributes.EMPTY.with("set", new Value.ListOf(elements)),
            book -> new OldBook(List.of(), Set.of(new OldPayee(-7, null))));

    assertThat(next.get("set", Value.ListOf.class).values()).containsExactly(elements.get(7));
    assertThat(decodes).hasValueLessThan(10);
  }

  @Test
  void aMalformedPathIsRefused() {
    for (String path : List.of("", "a..b", "a.*", "a[]", "a[0].b")) {
      assertThatThrownBy(() -> Codecs.retiring(OLD, path))
          .isInstanceOf(InvalidInputException.class);
    }
  }

  /** Puts most of the payees into the list or the set, in any order. */
  private static Book spread(List<Payee> payees, Random random) {
    Book book = new Book(new ArrayList<>(), new LinkedHashSet<>(), "extra");
    for (Payee payee : payees) {
      int choice = random.nextInt(5);
      if (choice < 2) {
        book.list().add(random.nextInt(book.list().size() + 1), payee);
      } else if (choice < 4) {
        book.set().add(payee);
      }
    }
    return book;
  }

  private static <T> Attributes replace(Codec<T> codec, Book before, Book after) {
    return update(codec, NEW.encode(before), old -> codec.decode(NEW.encode(after)));
  }
}
