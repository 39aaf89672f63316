package dev.headway.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.engine.notes.NoteContent;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import dev.headway.state.FormerNames;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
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
    assertThat(WriteOptions.defaults().withAuthor("x".repeat(2038)).noteContent().stored().bytes())
        .isEqualTo(2048);
    assertThat(WriteOptions.defaults().withChange(chain(30)).getNote().change(Chain.class))
        .contains(chain(30));
    assertThatThrownBy(() -> WriteOptions.defaults().withAuthor("x".repeat(2039)))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> WriteOptions.defaults().withChange(chain(31)))
        .isInstanceOf(InvalidInputException.class);
  }

  @FormerNames("Deposit")
  record Credit(long cents) {}

  record Debit(long cents) {}

  record Payout(long euros) {}

  @Test
  void aChangeIsReadUnderAFormerNameOfItsClass() {
    Note note = note("Deposit", "cents", null);

    assertThat(note.change(Credit.class)).contains(new Credit(5));
    assertThat(note.change(Debit.class)).isEmpty();
  }

  @Test
  void aChangeWhoseClassIsGoneIsRefusedIfItMayBeOfTheAskedType() {
    for (Note note :
        List.of(note("Gone", "cents", null), note("Gone", "other", "dev.headway.records.Gone"))) {
      assertThatThrownBy(() -> note.change(Debit.class))
          .isInstanceOf(UnreadableStateException.class)
          .hasMessageContainingAll("Gone", "Debit", "@FormerNames");
      assertThat(note.changeName()).contains("Gone");
    }
    assertThat(note("Gone", "cents", null).change(Payout.class)).isEmpty();
  }

  @Test
  void aChangeOfAnotherClassIsAbsentEvenIfItHasTheSameFields() {
    assertThat(note("Debit", "cents", null).change(Credit.class)).isEmpty();
    assertThat(note("Duration", "cents", "java.time.Duration").change(Credit.class)).isEmpty();
    assertThat(
            WriteOptions.defaults()
                .withChange(new Debit(1))
                .noteContent()
                .stored()
                .text("changeClass"))
        .isEqualTo(Debit.class.getName());
  }

  @Test
  void theClassNameTakesNoRoomFromTheRestOfANote() {
    Note note =
        WriteOptions.defaults().withChange(new Debit(1)).withAuthor("x".repeat(2000)).getNote();

    assertThat(note.change(Debit.class)).contains(new Debit(1));
  }

  private static Note note(String changeType, String field, String changeClass) {
    return new Note(
        new NoteContent(
            Attributes.builder(2)
                .put("changeType", changeType)
                .put("change", Attributes.builder(1).put(field, 5).build())
                .build()
                .with("changeClass", changeClass == null ? null : new Value.Text(changeClass))));
  }

  private static Chain chain(int links) {
    return new Chain(links == 1 ? Optional.empty() : Optional.of(chain(links - 1)));
  }

  private static Version<String> version(String state) {
    return new Version<>("w1", 1, Version.Status.LIVE, Instant.EPOCH, state, Note.NONE, false);
  }
}
