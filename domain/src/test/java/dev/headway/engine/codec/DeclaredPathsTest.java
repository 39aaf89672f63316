package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Paths that name no field, and renames that wrap each other. */
class DeclaredPathsTest {
  record Address(String town) {}

  record Person(Address home, List<Address> past, Map<String, Address> byKey) {}

  private static final Codec<Person> PLAIN = Codecs.of(Person.class);

  @Test
  void aPathThatTheCodecDoesNotWriteIsRefused() {
    for (ThrowingCallable declaration :
        List.<ThrowingCallable>of(
            () -> Codecs.renaming(PLAIN, "address", "hmoe"),
            () -> Codecs.renaming(PLAIN, "home", "address"),
            () -> Codecs.preparingRename(PLAIN, "psat[].city", "town"),
            () -> Codecs.identifying(PLAIN, "byKey.*.twon"),
            () -> Codecs.identifying(Codecs.upcasting(PLAIN), "past[].twon"),
            () -> Codecs.renaming(Codecs.renaming(PLAIN, "second", "home"), "first", "second"),
            () ->
                Codecs.renaming(
                    Codecs.preparingRename(PLAIN, "address", "home"), "home.city", "town"))) {
      assertThatThrownBy(declaration)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("writes no field");
    }
    assertThat(Codecs.identifying(PLAIN, "byKey.*.town", "past[].town", "*.town")).isNotNull();
  }

  @Test
  void aParentAndItsFieldAreRenamedInEitherOrder() {
    Attributes stored =
        Attributes.EMPTY.with("address", Attributes.builder(1).put("city", "Oslo").build());

    for (Codec<Person> codec :
        List.of(
            Codecs.renaming(Codecs.renaming(PLAIN, "home.city", "town"), "address", "home"),
            Codecs.renaming(Codecs.renaming(PLAIN, "address", "home"), "home.city", "town"))) {
      CheckedCodec<Person> checked = new CheckedCodec<>(codec, name -> false);
      CheckedCodec.Opened<Person> before = checked.open("r", stored);

      assertThat(checked.encode("r", before.value(), before).attributes())
          .isEqualTo(PLAIN.encode(new Person(new Address("Oslo"), List.of(), Map.of())));
    }
  }
}
