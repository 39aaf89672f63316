package dev.headway.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordKeyTest {
  @Test
  void anArtifactComesAfterItsConversationAndIsNamedInIt() {
    RecordKey conversation = RecordKey.conversation("c1");

    assertThat(
            Stream.of(conversation.artifact("plan"), conversation, new RecordKey("T", "c1"))
                .sorted())
        .map(RecordKey::toString)
        .containsExactly("T#c1", "CONVERSATION#c1", "CONVERSATION#c1 artifact plan");
  }

  @Test
  void aTypeHoldsNoSeparatorAnywhereAndAnIdThatIsTooLongIsShownByItsStart() {
    assertThatThrownBy(() -> new RecordKey("#T", "a"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'#'");
    assertThatThrownBy(() -> new RecordKey("T", "👛".repeat(257)))
        .hasMessageContaining('"' + "👛".repeat(40) + "\" is 1028 bytes");
    assertThatThrownBy(
            () -> new RecordKey(RecordKey.Kind.ARTIFACT, "CONVERSATION", "x".repeat(769), "plan"))
        .hasMessageContaining("768");
  }
}
