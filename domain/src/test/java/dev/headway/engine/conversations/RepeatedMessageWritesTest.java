package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Posted;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.RequestIdException;
import dev.headway.events.Event;
import dev.headway.port.Marker;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Request ids of posts and edits, those that release 0.1.0 has recorded included. */
class RepeatedMessageWritesTest extends ChatRig {
  private static final WriteOptions R1 = WriteOptions.requestId("r1");

  @Test
  void aRepeatedEditChangesNothingAndGivesTheMessageAsItIsNow() {
    post("a");
    inbox.edit("c1", 1, text -> text + "b", R1);
    inbox.edit("c1", 1, text -> text + "c");

    assertThat(elsewhere.edit("c1", 1, text -> text + "b", R1))
        .isEqualTo(new Posted<>(1, NOON, 3, Optional.of("abc"), true, true));
  }

  @Test
  void anIdThatPostedTwoMessagesDoesNotAnswerForThree() {
    inbox.postAll("c1", NewMessages.of(List.of("a", "b")), R1);
    inbox.clear("c1");
    post("c");
    inbox.clear("c1");

    assertThatThrownBy(() -> inbox.postAll("c1", NewMessages.of(List.of("a", "b", "c")), R1))
        .isInstanceOf(RequestIdException.class);
  }

  @Test
  void anIdWithoutItsKindOfCallAnswersOnlyAnEditOfItsMessageOnceThatIsEdited() {
    post("a", "b");
    inbox.edit("c1", 2, text -> "edited");
    store.write(
        List.of(new Marker(CHAT, "r1", "", Marker.Answer.APPLIED, 1, "old", Attributes.EMPTY)),
        ANY);

    for (long number : new long[] {1, 2}) {
      assertThatThrownBy(() -> inbox.edit("c1", number, text -> "", R1))
          .isInstanceOf(RequestIdException.class);
    }
    assertThatThrownBy(() -> inbox.dropAfter("c1", 0, R1)).isInstanceOf(RequestIdException.class);
    inbox.edit("c1", 1, text -> "edited");
    assertThat(inbox.edit("c1", 1, text -> "", R1).replay()).isTrue();
  }

  @Test
  void anEditWhoseFirstReadFailsIsReportedAndApplied() {
    post("a", "x".repeat(5000));
    once(MessagesCall.class, throwing(down));

    assertThat(inbox.edit("c1", 2, text -> "b").message()).contains("b");
    assertThat(heard(Event.Retried.class)).hasSize(1);
  }

  @Test
  void anIdWhoseMessageLiesBeyondTheHeadIsDamage() {
    store.write(
        List.of(new Marker(CHAT, "r1", "", Marker.Answer.APPLIED, 5, "old", Attributes.EMPTY)),
        ANY);

    assertThatThrownBy(() -> inbox.post("c1", "a", R1))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("message 5 is beyond the head");
  }
}
