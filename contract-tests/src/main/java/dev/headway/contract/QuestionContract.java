package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.records.Difference;
import dev.headway.records.Note;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who, when and what changed. */
abstract class QuestionContract extends Fixture {
  sealed interface Movement {}

  record Deposit(long amount, String order) implements Movement {}

  record Fee(long amount) implements Movement {}

  record Line(String sku, int count) {}

  record Cart(List<Line> lines, Map<String, Integer> prices, Optional<String> coupon) {}

  QuestionContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aStatementIsJustTheHistory() {
    probe.cut(WriteCall.class);
    wallets.create("w1", Wallet.of(0));
    wallets.update(
        "w1",
        deposit(10),
        WriteOptions.defaults()
            .withAuthor("ann")
            .withReason("salary")
            .withChange(new Deposit(10, "order 77")));
    wallets.update("w1", deposit(-1), WriteOptions.defaults().withChange(new Fee(1)));
    List<Version<Wallet>> carried = rival.history("w1").stream().toList();
    probe.heal();
    headway.flush();

    assertThat(rival.history("w1").stream()).isEqualTo(carried);
    assertThat(carried.stream().flatMap(version -> version.note().change(Movement.class).stream()))
        .containsExactly(new Deposit(10, "order 77"), new Fee(1));
    assertThat(carried.get(1).note())
        .extracting(Note::author, Note::reason, note -> note.change(Fee.class))
        .containsExactly(Optional.of("ann"), Optional.of("salary"), Optional.empty());
    assertThatThrownBy(
            () -> WriteOptions.defaults().withAuthor("x".repeat(1500)).withReason("x".repeat(1500)))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void asOfAndBetweenFindTheirVersions() {
    int[] seconds = {0, 10, 10, 10, 20, 30};
    for (int second : seconds) {
      now = NOON.plusSeconds(second);
      wallets.createOrUpdate("w1", wallet -> Wallet.of(second));
    }

    assertThat(
            LongStream.of(-1, 0, 9, 10, 29, 30, 99)
                .mapToObj(
                    second ->
                        rival.asOf("w1", NOON.plusSeconds(second)).map(Version::number).orElse(0L)))
        .containsExactly(0L, 1L, 1L, 4L, 5L, 6L, 6L);
    assertThat(rival.asOf("nobody", NOON)).isEmpty();
    assertThat(
            pages(
                rival
                    .history("w1")
                    .between(NOON.plusSeconds(10), NOON.plusSeconds(20))
                    .newestFirst(),
                3))
        .map(page -> numbers(page.stream()))
        .containsExactly(List.of(5L, 4L, 3L), List.of(2L));
    assertThat(rival.history("w1").between(NOON.plusSeconds(11), NOON.plusSeconds(19)).stream())
        .isEmpty();
  }

  @Test
  void aDifferenceIsByPathThroughRecordsListsAndMaps() {
    Records<Cart> carts = headway.records("CART", Cart.class);
    carts.create(
        "c1",
        new Cart(
            List.of(new Line("tea", 1), new Line("jam", 1)),
            Map.of("a.b", 1, "same", 2),
            Optional.of("SPRING")));
    carts.update(
        "c1",
        cart ->
            new Cart(
                List.of(new Line("tea", 2), new Line("egg", 6), new Line("jam", 1)),
                Map.of("a.b", 3, "same", 2),
                Optional.empty()));

    List<Difference> differences = carts.diff("c1", 1, 2);

    assertThat(differences)
        .extracting(Difference::path)
        .containsExactly("coupon", "lines[0].count", "lines[1]", "prices[\"a.b\"]");
    assertThat(differences.get(0))
        .isEqualTo(
            new Difference("coupon", Optional.of(new Value.Text("SPRING")), Optional.empty()));
    assertThat(differences.get(1))
        .isEqualTo(
            new Difference(
                "lines[0].count", Optional.of(Value.Num.of(1)), Optional.of(Value.Num.of(2))));
    assertThatThrownBy(() -> carts.diff("c1", 1, 3))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("version 3");
  }

  @Test
  void aRevertIsANewVersion() {
    wallets.create("w1", Wallet.of(1));
    rival.update("w1", deposit(5));

    assertThat(wallets.revert("w1", 1).number()).isEqualTo(3);
    assertThatThrownBy(() -> wallets.revert("w1", 9)).isInstanceOf(NotFoundException.class);
    assertThat(balances("w1")).containsExactly(1L, 6L, 1L);
  }

  @Test
  void manyRecordsAreReadInBatches() {
    Stream.of("w7", "w150", "w3").forEach(id -> wallets.create(id, Wallet.of(0)));
    wallets.delete("w3");
    headway.flush();
    probe.takeCalls();

    Map<String, Version<Wallet>> found =
        wallets.getAll(IntStream.range(0, 400).mapToObj(i -> "w" + i % 200).toList());

    assertThat(found.keySet()).containsExactly("w7", "w150");
    assertThat(probe.takeCalls()).containsExactly(HeadsCall.class, HeadsCall.class);
    assertThat(wallets.getAll(List.of())).isEmpty();
  }
}
