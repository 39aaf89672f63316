package dev.headway.engine.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DifferencesTest {
  @ParameterizedTest
  @CsvSource({
    "a,ba,[0]+",
    "ba,a,[0]-",
    "a,ab,[1]+",
    "abc,ac,[1]-",
    "ab,cb,[0]~",
    "'',a,[0]+",
    "a,'',[0]-",
    "aa,a,[0]-"
  })
  void oneInsertionRemovalOrEditInAListIsOneDifference(
      String before, String after, String expected) {
    assertThat(Differences.between(letters(before), letters(after)))
        .map(
            found ->
                found.path()
                    + (found.before().isEmpty() ? "+" : found.after().isEmpty() ? "-" : "~"))
        .containsExactly("list" + expected);
  }

  private static Attributes letters(String text) {
    return Attributes.EMPTY.with(
        "list",
        new Value.ListOf(
            text.chars().mapToObj(letter -> new Value.Text(Character.toString(letter))).toList()));
  }
}
