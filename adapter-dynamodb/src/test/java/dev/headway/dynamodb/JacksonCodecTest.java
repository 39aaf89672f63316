package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.Headway;
import dev.headway.codec.Codecs;
import dev.headway.codec.Upcaster;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.records.Records;
import dev.headway.state.Codec;
import dev.headway.state.Id;
import dev.headway.state.Retired;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The manual's Jackson recipe. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public class JacksonCodecTest {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final Headway headway = table.open();

  public record Old(long balance, String name) {}

  /** One new name sorts before its alias and one after, so each wins once in the decoder. */
  public record Aliased(@JsonAlias("balance") long amount, @JsonAlias("name") String title) {}

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public record Sparse(@JsonAlias("balance") long total, @JsonAlias("name") String label) {}

  @AfterAll
  void close() {
    table.close();
  }

  @Test
  void noDepositIsLostBetweenAnAliasAndTheOldName() {
    for (long start : new long[] {100, 0}) {
      String id = "from " + start;
      records(Old.class).create(id, new Old(start, null));
      update(id, Aliased.class, same -> same);
      for (int i = 0; i < 3; i++) {
        update(id, Aliased.class, a -> new Aliased(a.amount() + 10, "a"));
        update(id, Old.class, a -> new Old(a.balance() + 1, a.name() + "b"));
        update(id, Sparse.class, a -> new Sparse(a.total() + 100, a.label() + "c"));
      }

      assertThat(read(id, Aliased.class)).isEqualTo(new Aliased(start + 333, "abc"));
      assertThat(read(id, Old.class)).isEqualTo(new Old(start + 333, "abc"));
    }
  }

  @Test
  void anAliasedFieldCanBeClearedAndSetAgain() {
    records(Old.class).create("cleared", new Old(5, "Ann"));

    update("cleared", Sparse.class, a -> new Sparse(0, null));
    assertThat(read("cleared", Old.class)).isEqualTo(new Old(0, null));
    update("cleared", Sparse.class, a -> new Sparse(7, "Bob"));
    assertThat(read("cleared", Old.class)).isEqualTo(new Old(7, "Bob"));
  }

  @Test
  void twoNamesThatDisagreeAreRefusedUntilOneIsRetired() {
    records(Sparse.class).create("both", new Sparse(100, null));
    update("both", Old.class, a -> new Old(a.balance() + 1, null));
    UnaryOperator<Sparse> deposit = a -> new Sparse(a.total() + 10, null);

    assertThatThrownBy(() -> update("both", Sparse.class, deposit))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("balance", "total", "Retire");
    headway.records("J", Codecs.retiring(jackson(Sparse.class), "balance")).update("both", deposit);
    assertThat(read("both", Sparse.class).total()).isEqualTo(110);
  }

  @Test
  void retiringAnAliasMovesItsValueToTheNewName() {
    records(Old.class).create("moved", new Old(5, "Ann"));

    headway
        .records("J", Codecs.retiring(jackson(Aliased.class), "balance"))
        .update("moved", same -> same);

    assertThat(read("moved", Aliased.class)).isEqualTo(new Aliased(5, "Ann"));
    assertThat(read("moved", Old.class).balance()).isZero();
  }

  public record Both(long amount, long balance, String name, String title) {}

  @Test
  void aRecordWithAnAliasReadsAnItemThatHasBothNames() {
    records(Both.class).create("twice", new Both(5, 5, "Ann", "Ann"));
    update("twice", Aliased.class, a -> new Aliased(a.amount() + 1, a.title()));
    assertThat(read("twice", Both.class)).isEqualTo(new Both(6, 6, "Ann", "Ann"));

    update("twice", Old.class, a -> new Old(a.balance(), "Bob"));
    assertThatThrownBy(() -> read("twice", Aliased.class))
        .isInstanceOf(UnreadableStateException.class);
    headway
        .records("J", Codecs.retiring(jackson(Aliased.class), "name"))
        .update("twice", same -> same);
    assertThat(read("twice", Both.class)).isEqualTo(new Both(6, 6, null, "Ann"));
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", defaultImpl = Unknown.class)
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Card.class, name = "card"),
    @JsonSubTypes.Type(value = Bank.class, name = "bank")
  })
  public sealed interface Method {}

  public record Card(String number) implements Method {}

  public record Bank(String iban) implements Method {}

  public record Unknown() implements Method {}

  public record Wallet(Method method) {}

  public record AnyWallet(Map<String, String> method) {}

  @Test
  void anotherMemberOfASealedInterfaceGetsNoUnknownFields() {
    for (String kind : List.of("card", "voucher")) {
      records(AnyWallet.class)
          .create(kind, new AnyWallet(Map.of("kind", kind, "number", "4", "holder", "Ann")));

      update(kind, Wallet.class, wallet -> new Wallet(new Bank("DE1")));

      assertThat(read(kind, AnyWallet.class).method())
          .isEqualTo(Map.of("kind", "bank", "iban", "DE1"));
    }
  }

  public record Member(String id, String label, String ssn, String extra) {}

  public record Teams(List<Member> first, Set<Member> second) {}

  @Retired("ssn")
  public record LeanMember(@Id String id, String label) {}

  public record LeanTeams(List<LeanMember> first, Set<LeanMember> second) {}

  public record PlainMember(String id, String label) {}

  public record PlainTeams(List<PlainMember> first, Set<PlainMember> second) {}

  @Test
  void annotationsAreHonoured() {
    Teams teams =
        new Teams(List.of(new Member("a", "A", "1", "x")), Set.of(new Member("b", "B", "2", "y")));
    records(Teams.class).create("annotated", teams);
    records(Teams.class).create("deleted", teams);

    update(
        "annotated",
        LeanTeams.class,
        t -> new LeanTeams(List.of(new LeanMember("a", "new")), t.second()));
    records(LeanTeams.class).delete("deleted");
    records(Teams.class).restore("deleted");

    assertThat(read("annotated", Teams.class))
        .isEqualTo(
            new Teams(
                List.of(new Member("a", "new", null, "x")),
                Set.of(new Member("b", "B", null, "y"))));
    assertThat(read("deleted", Teams.class).first())
        .containsExactly(new Member("a", "A", null, "x"));
  }

  @Test
  void anElementWithADeclaredIdIsMovedAndEditedAtOnce() {
    records(Teams.class)
        .create("paths", new Teams(List.of(new Member("a", "A", "1", "x")), Set.of()));

    headway
        .records("J", Codecs.identifying(jackson(PlainTeams.class), "first[].id", "second[].id"))
        .update("paths", t -> new PlainTeams(List.of(), Set.of(new PlainMember("a", "new"))));

    assertThat(read("paths", Teams.class).second())
        .containsExactly(new Member("a", "new", "1", "x"));
  }

  @Test
  void aRenameToANameThatIsNotReadIsRefused() {
    records(Old.class).create("typo", new Old(5, "Ann"));
    Records<PlainMember> typo =
        headway.records("J", Codecs.renaming(jackson(PlainMember.class), "name", "lable"));

    assertThatThrownBy(() -> typo.update("typo", same -> same))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContainingAll("'lable'", "spelling");
  }

  public static class WithDefault {
    public long limit = 100;
  }

  public record Limit(long limit) {}

  @Test
  void aDefaultThatTheItemLacksIsStored() {
    records(Old.class).create("default", new Old(5, "Ann"));

    update("default", WithDefault.class, value -> new WithDefault());

    assertThat(read("default", Limit.class).limit()).isEqualTo(100);
  }

  public record OldBank(List<Old> list, Set<Old> set) {}

  public record AliasedBank(List<Aliased> list, Set<Aliased> set) {}

  @Test
  void anAliasWorksInsideListsAndSets() {
    List<Old> accounts = List.of(new Old(0, "z"), new Old(5, "a"));
    records(OldBank.class).create("bank", new OldBank(accounts, Set.copyOf(accounts)));
    List<Aliased> next = List.of(new Aliased(10, "z"), new Aliased(5, "a"));

    update("bank", AliasedBank.class, bank -> new AliasedBank(next, Set.copyOf(next)));

    List<Old> expected = List.of(new Old(10, "z"), new Old(5, "a"));
    assertThat(read("bank", OldBank.class)).isEqualTo(new OldBank(expected, Set.copyOf(expected)));
  }

  public static class Converted {
    public long cents;

    public void setBalance(long euros) {
      cents = euros * 100;
    }
  }

  @Test
  void aFieldThatIsComputedFromAStoredOneIsNotChangedBehindIt() {
    records(Old.class).create("converted", new Old(5, "Ann"));

    assertThatThrownBy(() -> update("converted", Converted.class, value -> new Converted()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("cents", "balance", "retire");
  }

  public enum Tier {
    @JsonEnumDefaultValue
    UNKNOWN
  }

  public record Precise(String tier, BigDecimal count, String text) {}

  public record Coarse(
      @JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE) Tier tier,
      long count,
      String text) {}

  @Test
  void aValueThatTheMapperChangesStaysAsItIsStored() {
    BigDecimal count = new BigDecimal("10.750");
    records(Precise.class).create("coarse", new Precise("GOLD", count, "a"));

    update("coarse", Coarse.class, c -> new Coarse(c.tier(), c.count(), "b"));

    assertThatThrownBy(
            () -> update("coarse", Coarse.class, c -> new Coarse(c.tier(), c.count() + 1, "c")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("count");
    assertThat(read("coarse", Precise.class)).isEqualTo(new Precise("GOLD", count, "b"));
  }

  public record Part(long whole, double real, float small, BigDecimal decimal, Set<String> tags) {}

  public record Whole(@JsonProperty("all") Set<Part> parts, Map<String, List<Part>> byKey) {}

  @Test
  void aStateComesBackAndEqualStatesAreStoredAlike() {
    Random random = new Random(1);
    Codec<Whole> plain = jackson(Whole.class);
    for (Codec<Whole> codec :
        List.of(
            plain,
            Codecs.upcasting(plain, Upcaster.rename("x", "byKey")),
            Codecs.preparingRename(plain, "x", "all"))) {
      Records<Whole> records = headway.records("WHOLE", codec);
      for (int i = 0; i < 15; i++) {
        long seed = random.nextLong();
        Whole value = whole(seed, random);
        String id = "w" + seed;
        records.create(id, whole(seed + 1, random));
        records.update(id, before -> value);

        assertThat(records.get(id).orElseThrow().state()).isEqualTo(value);
        assertThat(codec.encode(whole(seed, random))).isEqualTo(codec.encode(value));
      }
    }
  }

  /** The seed decides the content, and {@code order} how its sets iterate. */
  private static Whole whole(long seed, Random order) {
    Random random = new Random(seed);
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      BigDecimal decimal = BigDecimal.valueOf(random.nextLong(), random.nextInt(12) - 3);
      parts.add(
          new Part(
              random.nextLong(),
              random.nextDouble(),
              random.nextFloat(),
              decimal,
              shuffled(List.of("a", "b", "c"), order)));
    }
    return new Whole(shuffled(parts, order), Map.of("k", parts));
  }

  private static <E> Set<E> shuffled(List<E> elements, Random order) {
    List<E> copy = new ArrayList<>(elements);
    Collections.shuffle(copy, order);
    return new LinkedHashSet<>(copy);
  }

  private <T> void update(String id, Class<T> type, UnaryOperator<T> function) {
    records(type).update(id, function);
  }

  private <T> T read(String id, Class<T> type) {
    return records(type).get(id).orElseThrow().state();
  }

  private <T> Records<T> records(Class<T> type) {
    return headway.records("J", jackson(type));
  }

  private static <T> Codec<T> jackson(Class<T> type) {
    return Codecs.ofMaps(
        value -> (Map<?, ?>) MAPPER.convertValue(value, Map.class),
        map -> MAPPER.convertValue(map, type));
  }
}
