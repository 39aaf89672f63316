package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.records.Difference;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.state.Codec;
import dev.headway.state.FormerNames;
import dev.headway.state.Id;
import dev.headway.state.Retired;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Deployments with older and newer types that write the same records. */
abstract class TypeChangeContract extends Fixture {
  record Payee(String iban, String label, @Nullable Boolean verified) {}

  record Book(List<Payee> payees, Set<Payee> blocked, Map<String, Payee> byKey) {}

  record OldPayee(String iban, String label) {}

  record OldBook(List<OldPayee> payees, Set<OldPayee> blocked, Map<String, OldPayee> byKey) {}

  record KeyedPayee(@Id String iban, String label) {}

  record KeyedBook(List<KeyedPayee> payees, Map<String, KeyedPayee> byKey) {}

  private static final Payee A = new Payee("a", "Ann", true);
  private static final Payee B = new Payee("b", "Bob", false);
  private static final Payee X = new Payee("x", "Xi", null);

  TypeChangeContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void anEditThatCannotBeToldFromAReplacementIsRefused() {
    Book stored = new Book(List.of(A, B), Set.of(A), Map.of("k", A));
    create(stored);
    OldBook same = old(stored);

    for (OldBook next :
        List.of(
            new OldBook(List.of(old(X), old(B)), same.blocked(), same.byKey()),
            new OldBook(List.of(new OldPayee("b", "Bobby")), same.blocked(), same.byKey()),
            new OldBook(same.payees(), Set.of(old(X)), same.byKey()),
            new OldBook(List.of(old(A)), Set.of(old(A), new OldPayee("b", "Bobby")), same.byKey()),
            new OldBook(same.payees(), same.blocked(), Map.of("other", old(A))))) {
      assertThatThrownBy(() -> write(Codecs.of(OldBook.class), next))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("T#1", "verified", "@Id");
    }
    assertThat(read(Book.class)).isEqualTo(stored);
  }

  @Test
  void unknownFieldsFollowTheirObjectsInATransaction() {
    create(new Book(List.of(), Set.of(), Map.of("billing", A, "shipping", B)));
    Ref<OldBook> ref = headway.records("T", OldBook.class).ref("1");

    headway
        .transactions()
        .run(
            List.of(ref),
            transaction -> {
              OldPayee shipping = transaction.get(ref).byKey().get("shipping");
              OldBook again = transaction.get(ref);
              transaction.set(
                  ref,
                  new OldBook(
                      again.payees(),
                      again.blocked(),
                      Map.of("billing", shipping, "shipping", shipping)));
            });

    assertThat(read(Book.class).byKey()).isEqualTo(Map.of("billing", B, "shipping", B));
  }

  @Test
  void wholeElementsCanBeAddedRemovedAndMoved() {
    create(new Book(List.of(A, B), Set.of(), Map.of()));

    for (Book next :
        List.of(
            new Book(List.of(X, B, A), Set.of(), Map.of()),
            new Book(List.of(X, A), Set.of(B), Map.of()),
            new Book(List.of(B, X), Set.of(A), Map.of()),
            new Book(List.of(X), Set.of(A), Map.of("k", B)),
            new Book(List.of(), Set.of(A, X), Map.of("k", B)),
            new Book(List.of(), Set.of(X), Map.of("other", X)))) {
      write(Codecs.of(OldBook.class), old(next));
      assertThat(read(Book.class)).isEqualTo(next);
    }
  }

  @Test
  void elementsThatOnlyLookEqualAreKeptOrRemovedTogether() {
    Payee twin = new Payee("a", "Ann", false);
    create(new Book(List.of(A, twin), Set.of(A, twin), Map.of()));
    Book grown = new Book(List.of(A, twin, X), Set.of(A, twin, X), Map.of());

    write(Codecs.of(OldBook.class), old(grown));

    assertThat(read(Book.class)).isEqualTo(grown);
    assertThatThrownBy(
            () ->
                write(
                    Codecs.of(OldBook.class),
                    old(new Book(List.of(A, X), grown.blocked(), Map.of()))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("payees[0]");
  }

  @Test
  void unknownFieldsStayWithADeclaredIdAndGoToNoOther() {
    create(new Book(List.of(A, B), Set.of(), Map.of("k", A)));

    write(
        Codecs.of(KeyedBook.class),
        new KeyedBook(
            List.of(new KeyedPayee("b", "Bobby"), new KeyedPayee("x", "Xi")),
            Map.of("k", new KeyedPayee("x", "Xi"))));
    write(
        Codecs.identifying(Codecs.of(OldBook.class), "payees[].iban"),
        new OldBook(List.of(old(X), new OldPayee("b", "Rob")), Set.of(), Map.of("k", old(X))));

    assertThat(read(Book.class))
        .isEqualTo(new Book(List.of(X, new Payee("b", "Rob", false)), Set.of(), Map.of("k", X)));
  }

  @Test
  void aMapsValueCanBeEditedUnderItsKey() {
    create(new Book(List.of(), Set.of(), Map.of("k", A)));

    write(
        Codecs.of(OldBook.class),
        new OldBook(List.of(), Set.of(), Map.of("k", new OldPayee("a", "Annie"))));

    assertThat(read(Book.class).byKey()).containsEntry("k", new Payee("a", "Annie", true));
  }

  @Test
  void aValueThatMovesOntoAnotherIsNotTakenForItsEdit() {
    create(new Book(List.of(X), Set.of(), Map.of("first", A, "second", B)));

    for (Book next :
        List.of(
            new Book(List.of(X), Set.of(), Map.of("first", B, "second", A)),
            new Book(List.of(), Set.of(), Map.of("first", X, "second", B)))) {
      assertThatThrownBy(() -> write(Codecs.of(OldBook.class), old(next)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("byKey", "verified");
    }
    write(
        Codecs.of(KeyedBook.class),
        new KeyedBook(
            List.of(),
            Map.of("first", new KeyedPayee("b", "Bob"), "second", new KeyedPayee("a", "Ann"))));
    assertThat(read(Book.class).byKey()).isEqualTo(Map.of("first", B, "second", A));
  }

  sealed interface Method {
    record Card(String holder, @Nullable Boolean verified) implements Method {}

    record Bank(String holder, @Nullable Boolean verified) implements Method {}
  }

  sealed interface OtherMethod {
    @FormerNames("Card")
    record CreditCard(String holder) implements OtherMethod {}

    record Bank(String holder) implements OtherMethod {}
  }

  @Test
  void aRenamedMemberKeepsItsUnknownFieldsAndAnotherMemberGetsNone() {
    headway.records("T", Method.class).create("1", new Method.Card("Ann", true));

    assertThat(read(OtherMethod.class)).isEqualTo(new OtherMethod.CreditCard("Ann"));
    write(Codecs.of(OtherMethod.class), new OtherMethod.CreditCard("Annie"));
    assertThat(read(Method.class)).isEqualTo(new Method.Card("Annie", true));
    write(Codecs.of(OtherMethod.class), new OtherMethod.Bank("Annie"));
    assertThat(read(Method.class)).isEqualTo(new Method.Bank("Annie", null));
  }

  record Named(String name) {}

  record FullyNamed(String fullName) {}

  record Team(List<Named> members) {}

  record NewTeam(List<FullyNamed> members) {}

  @Test
  void eachPhaseOfARenameWorksBesideTheOneBefore() {
    Codec<NewTeam> plain = Codecs.of(NewTeam.class);
    Codec<NewTeam> first = Codecs.preparingRename(plain, "members[].name", "fullName");
    Codec<NewTeam> second = Codecs.renaming(plain, "members[].name", "fullName");
    headway.records("T", first).create("1", team("Ann"));

    assertThat(read(Team.class).members()).containsExactly(new Named("Ann"));
    write(Codecs.of(Team.class), new Team(List.of(new Named("Bob"))));
    assertThat(read(first)).isEqualTo(read(second)).isEqualTo(team("Bob"));
    write(second, team("Cy"));
    assertThat(read(first)).isEqualTo(read(plain)).isEqualTo(team("Cy"));
    write(first, team("Di"));
    assertThat(read(Team.class).members()).containsExactly(new Named("Di"));
    assertThat(read(plain).members()).extracting(FullyNamed::fullName).containsOnlyNulls();
  }

  @Test
  void aRenameIsNoDifference() {
    Codec<NewTeam> second = Codecs.renaming(Codecs.of(NewTeam.class), "members[].name", "fullName");
    headway.records("T", Team.class).create("1", new Team(List.of(new Named("Ann"))));
    write(second, team("Ann"));
    write(second, team("Bob"));

    assertThat(headway.records("T", second).diff("1", 1, 2)).isEmpty();
    assertThat(headway.records("T", second).diff("1", 1, 3))
        .map(Difference::path)
        .containsExactly("members[0].fullName");
  }

  @Test
  void anOlderDeploymentRevertsToTheEarlierVersionsOwnUnknownFields() {
    Book first = new Book(List.of(B, X), Set.of(B), Map.of("k", B));
    create(first);
    write(Codecs.of(Book.class), new Book(List.of(A, A), Set.of(A), Map.of("k", A)));

    headway.records("T", OldBook.class).revert("1", 1);

    assertThat(read(Book.class)).isEqualTo(first);
  }

  @Test
  void aRetiredFieldIsLeftOutByDeleteRestoreAndRevert() {
    Records<LeanBook> lean = headway.records("T", LeanBook.class);
    Records<Book> whole = headway.records("T", Book.class);
    create(new Book(List.of(A), Set.of(), Map.of()));

    lean.delete("1");
    lean.restore("1");
    lean.revert("1", 1);

    assertThat(
            whole.history("1").stream()
                .map(version -> version.state().payees().get(0).verified() != null))
        .containsExactly(true, false, false, false);
  }

  record BothNames(String name, String fullName) {}

  @Test
  void twoNamesWithDifferentValuesAreRefused() {
    headway.records("T", BothNames.class).create("1", new BothNames("Ann", "Bob"));

    assertThatThrownBy(() -> read(Codecs.renaming(Codecs.of(FullyNamed.class), "name", "fullName")))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContainingAll("'name'", "'fullName'");
  }

  @Retired("verified")
  record LeanPayee(String iban, String label) {}

  record LeanBook(List<LeanPayee> payees) {}

  @Test
  void aRetiredFieldStopsBeingWrittenAtAnyDepth() {
    create(new Book(List.of(A), Set.of(A), Map.of("k", A)));
    Payee lean = new Payee("a", "Ann", null);

    headway.records("T", LeanBook.class).update("1", same -> same);
    assertThat(read(Book.class)).isEqualTo(new Book(List.of(lean), Set.of(A), Map.of("k", A)));
    headway
        .records("T", Codecs.retiring(Codecs.of(LeanBook.class), "blocked", "byKey.*.verified"))
        .update("1", same -> same);
    assertThat(read(Book.class)).isEqualTo(new Book(List.of(lean), Set.of(), Map.of("k", lean)));
  }

  @Test
  void aRetiredFieldThatTheTypeStillHasIsRefused() {
    Records<Named> names = headway.records("T", Codecs.retiring(Codecs.of(Named.class), "name"));

    assertThatThrownBy(() -> names.create("1", new Named("Ann")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("'name'", "retired");
  }

  record Exact(BigDecimal amount, String text) {}

  record Rounded(double amount, String text) {}

  @Test
  void aNumberThatATypeRoundsIsKeptAndCannotBeChangedThroughIt() {
    BigDecimal amount = new BigDecimal("12345678901234567.8900");
    headway.records("T", Exact.class).create("1", new Exact(amount, "a"));
    Records<Rounded> rounded = headway.records("T", Rounded.class);

    rounded.update("1", value -> new Rounded(value.amount(), "b"));

    assertThatThrownBy(() -> rounded.update("1", value -> new Rounded(value.amount() + 100, "c")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("amount", "BigDecimal");
    assertThat(read(Exact.class)).isEqualTo(new Exact(amount, "b"));
  }

  private void create(Book book) {
    headway.records("T", Book.class).create("1", book);
  }

  private <T> void write(Codec<T> codec, T next) {
    headway.records("T", codec).update("1", before -> next);
  }

  private <T> T read(Class<T> type) {
    return read(Codecs.of(type));
  }

  private <T> T read(Codec<T> codec) {
    return another().records("T", codec).get("1").orElseThrow().state();
  }

  private static NewTeam team(String name) {
    return new NewTeam(List.of(new FullyNamed(name)));
  }

  private static OldPayee old(Payee payee) {
    return new OldPayee(payee.iban(), payee.label());
  }

  private static OldBook old(Book book) {
    Codec<OldBook> codec = Codecs.of(OldBook.class);
    return codec.decode(Codecs.of(Book.class).encode(book));
  }
}
