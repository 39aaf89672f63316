package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever an application's code throws, the caller gets a typed error. */
class ThrowingCodecTest {
  private static final Attributes STORED = Attributes.builder(1).put("value", "a").build();

  static Stream<Throwable> failures() {
    return Stream.of(
        new IOException("broken"), new AssertionError("broken"), new StackOverflowError("broken"));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aDecoderOrAnUpcasterMakesTheStateUnreadable(Throwable failure) {
    for (Codec<String> codec :
        List.of(
            Codecs.<String>ofMaps(
                text -> Map.of(),
                map -> {
                  throw unchecked(failure);
                }),
            Codecs.upcasting(
                Codecs.of(String.class),
                older -> {
                  throw unchecked(failure);
                }))) {
      CheckedCodec<String> checked = checked(codec);
      for (ThrowingCallable read :
          List.<ThrowingCallable>of(
              () -> checked.decode("R#1", STORED),
              () -> checked.open("R#1", STORED),
              () -> checked.revert("R#1", STORED, STORED))) {
        assertThatThrownBy(read)
            .isInstanceOf(UnreadableStateException.class)
            .hasMessageContainingAll("R#1", "broken")
            .hasCause(failure);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("failures")
  void anEncoderMakesTheValueInvalid(Throwable failure) {
    Codec<String> codec =
        Codecs.ofMaps(
            text -> {
              throw unchecked(failure);
            },
            map -> "");

    assertThatThrownBy(() -> checked(codec).encode("R#1", "a", null))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("R#1", "broken");
  }

  @ParameterizedTest
  @MethodSource("failures")
  void rejectingAVariationOfTheStateFailsNoWrite(Throwable failure) {
    CheckedCodec<String> codec =
        checked(
            Codecs.ofMaps(
                text -> Map.of("value", text),
                map -> {
                  if (map.get("value") instanceof String text) {
                    return text;
                  }
                  throw unchecked(failure);
                }));
    Attributes stored = Attributes.builder(2).put("unknown", 1).put("value", "a").build();

    assertThat(codec.encode("R#1", "b", codec.open("R#1", stored)).attributes().number("unknown"))
        .isEqualTo(1);
  }

  private static CheckedCodec<String> checked(Codec<String> codec) {
    return new CheckedCodec<>(codec, name -> false);
  }

  /** Throws without a declaration, as Kotlin and Lombok do. */
  @SuppressWarnings("unchecked")
  private static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
    throw (E) failure;
  }
}
