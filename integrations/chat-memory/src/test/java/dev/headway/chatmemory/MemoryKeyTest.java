package dev.headway.chatmemory;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MemoryKeyTest {
  static Stream<String> unusable() {
    return Stream.of(null, "", " ", "half \ud83d", "é".repeat(513));
  }

  @ParameterizedTest
  @MethodSource("unusable")
  void anUnusablePartIsRefused(String text) {
    assertThatThrownBy(() -> new MemoryKey(text, "id"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the owner");
    assertThatThrownBy(() -> new MemoryKey("ann", text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the id");
  }
}
