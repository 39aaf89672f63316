package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static dev.headway.engine.codec.Rewrites.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import org.junit.jupiter.api.Test;

/** States that a codec can read and not write, or that grow too large. */
class UnwritableStatesTest {
  record Count(long count) {}

  private static final Codec<String> READ_ONLY =
      Codecs.ofMaps(
          text -> {
            throw new UnsupportedOperationException();
          },
          map -> "read");

  @Test
  void aStateThatCannotBeWrittenCanBeDeletedAsItIsUnlessItHoldsARetiredField() {
    Attributes stored = state("{secret: 1}");

    assertThat(checked(READ_ONLY).withoutRetired("r", stored)).isEqualTo(stored);
    assertThatThrownBy(
            () -> checked(Codecs.retiring(READ_ONLY, "secret")).withoutRetired("r", stored))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageEndingWith(": java.lang.UnsupportedOperationException");
  }

  @Test
  void aChangeOfOneFieldIsRefusedIfTheUnknownOnesLeaveItNoRoom() {
    CheckedCodec<Count> codec = checked(Codecs.of(Count.class));
    Attributes small = state("{count: 1, extra: x}");
    Attributes full =
        small.with(
            "extra", new Value.Text("x".repeat(Sizes.MAX_STATE_BYTES + 1 - (int) small.bytes())));

    assertThatThrownBy(
            () ->
                codec.edit(
                    "r",
                    codec.open("r", full),
                    known -> known.with("count", Value.Num.of(123_456_789))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the limit is 400000");
  }
}
