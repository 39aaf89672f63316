package dev.headway.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A version and its note as values. */
class VersionTest {
  enum Move {
    PLAIN,
    WITH_BODY {}
  }

  record Chain(Optional<Chain> next) {}

  @Test
  void versionsAreEqualOnlyInAllTheirParts() {
    assertThat(version("a"))
        .isEqualTo(version("a"))
        .hasSameHashCodeAs(version("a"))
        .isNotEqualTo(version("b"))
        .doesNotHaveSameHashCodeAs(version("b"));
    assertThat(version("a").toString()).contains("w1", "LIVE");
  }

  @Test
  void anEnumIsAChangeEvenIfItsConstantHasABody() {
    assertThat(Move.values())
        .allSatisfy(
            move ->
                assertThat(WriteOptions.defaults().withChange(move).getNote().change(Move.class))
                    .contains(move));
  }

  @Test
  void aNoteHoldsTwoKilobytesAndThirtyLevels() {
    assertThat(WriteOptions.defaults().withAuthor("x".repeat(2038)).getNote().stored().bytes())
        .isEqualTo(2048);
    assertThat(WriteOptions.defaults().withChange(chain(30)).getNote().change(Chain.class))
        .contains(chain(30));
    assertThatThrownBy(() -> WriteOptions.defaults().withAuthor("x".repeat(2039)))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> WriteOptions.defaults().withChange(chain(31)))
        .isInstanceOf(InvalidInputException.class);
  }

  private static Chain chain(int links) {
    return new Chain(links == 1 ? Optional.empty() : Optional.of(chain(links - 1)));
  }

  private static Version<String> version(String state) {
    return new Version<>("w1", 1, Version.Status.LIVE, Instant.EPOCH, state, Note.NONE, false);
  }
}
