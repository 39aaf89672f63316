package dev.headway.engine.indexes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.engine.Rig;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Index keys of a state with a tier that only a newer deployment knows, and an older one reads as
 * "basic".
 */
class InexactReadsTest extends Rig {
  record Account(List<String> tiers, String region, long balance) {}

  private static final Codec<Account> OLDER =
      Codecs.ofMaps(
          account ->
              Map.of(
                  "tiers",
                  account.tiers(),
                  "region",
                  account.region(),
                  "balance",
                  account.balance()),
          map ->
              new Account(
                  ((List<?>) map.get("tiers"))
                      .stream()
                          .filter(tier -> !tier.equals("dropped"))
                          .map(tier -> tier.equals("platinum") ? "basic" : (String) tier)
                          .toList(),
                  (String) map.get("region"),
                  ((BigDecimal) map.get("balance")).longValue()));

  private static final RecordOptions<Account> INDEXES =
      RecordOptions.<Account>index(
              Index.of(
                  "ByTier",
                  (id, account, time) ->
                      IndexKeys.of(Key.of(account.tiers().get(0)), Key.of(account.region()))))
          .withIndex(
              Index.of(
                  "ByBalance",
                  (id, account, time) -> IndexKeys.of(Key.of("all"), Key.of(account.balance()))));

  private Records<Account> older;

  @BeforeEach
  void open() {
    older = headway.records("WALLET", OLDER, INDEXES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"platinum", "dropped"})
  void keysThatTheWriteLeavesAloneStayAndThoseThatAreReadExactlyMove(String tier) {
    create(tier);

    older.update("w1", account -> new Account(account.tiers(), account.region(), 2));

    assertThat(keys()).containsExactly("all " + Key.of(2), tier + " eu");
  }

  @Test
  void aWriteThatWouldMoveKeysWhichRestOnTheInexactValueIsRefused() {
    create("platinum");

    assertThatThrownBy(() -> older.update("w1", account -> new Account(account.tiers(), "us", 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("index ByTier", "does not read exactly");
  }

  @Test
  void aWriteThatReplacesTheInexactValueMovesTheKeys() {
    create("platinum");

    older.update("w1", account -> new Account(List.of("gold"), "us", 1));

    assertThat(keys()).containsExactly("all " + Key.of(1), "gold us");
  }

  @Test
  void staleKeysOfAStateThatIsReadExactlyAreReplacedThoughItHasUnknownFields() {
    create("gold");
    tamper(
        KEY, state -> state.with("region", new Value.Text("us")).with("unknown", Value.Num.of(1)));

    older.update("w1", account -> new Account(account.tiers(), account.region(), 2));

    assertThat(keys()).containsExactly("all " + Key.of(2), "gold us");
  }

  private void create(String tier) {
    other
        .records("WALLET", Account.class, INDEXES)
        .create("w1", new Account(List.of(tier, "basic"), "eu", 1));
  }

  private List<String> keys() {
    return head().indexed().stream().map(entry -> entry.partition() + " " + entry.sort()).toList();
  }
}
