package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The paths of a rename below the top level. */
class NestedRenameTest {
  record Payee(String iban, String label) {}

  record Book(List<Payee> payees, List<Payee> former, Map<String, Payee> byKey) {}

  private static final Codec<Book> BOOK = Codecs.of(Book.class);

  @Test
  void theNewNameMayHaveItsWholePathButNotAnother() {
    assertThat(
            Codecs.renaming(BOOK, "payees[].account", "payees[].iban")
                .decode(state("{payees: [{account: x}]}"))
                .payees())
        .containsExactly(new Payee("x", null));
    assertThatThrownBy(() -> Codecs.renaming(BOOK, "payees[].account", "former[].iban"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("is not beside");
  }

  @ParameterizedTest
  @CsvSource({"payees[].account,payees[]", "byKey.*.account,byKey.home"})
  void anIdIsDeclaredByTheNameThatIsWrittenInItsPlace(String renamed, String parent) {
    Codec<Book> preparing = Codecs.preparingRename(BOOK, renamed, "iban");

    assertThat(
            Codecs.identifying(preparing, parent + ".account", "former[].iban")
                .decode(Attributes.EMPTY)
                .payees())
        .isEmpty();
    for (String unwritten : List.of(parent + ".iban", "former[].account")) {
      assertThatThrownBy(() -> Codecs.identifying(preparing, unwritten))
          .isInstanceOf(InvalidInputException.class);
    }
  }
}
