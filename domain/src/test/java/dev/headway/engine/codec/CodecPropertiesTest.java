package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.codec.Codecs;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CodecPropertiesTest {
  record Inner(long whole, float real, Optional<String> maybe) {}

  record Outer(
      String text, List<Inner> list, Set<Integer> set, Map<Short, Inner> map, Duration duration) {}

  @Provide
  Arbitrary<Outer> values() {
    Arbitrary<String> text = Arbitraries.strings().ofMaxLength(10);
    Arbitrary<Inner> inner =
        Combinators.combine(Arbitraries.longs(), Arbitraries.floats(), text.optional())
            .as(Inner::new);
    return Combinators.combine(
            text.injectNull(0.1),
            inner.injectNull(0.1).list().ofMaxSize(3),
            Arbitraries.integers().set().ofMaxSize(3),
            Arbitraries.maps(Arbitraries.shorts(), inner).ofMaxSize(3),
            Arbitraries.longs().map(Duration::ofNanos))
        .as(Outer::new);
  }

  @Property(seed = "1", tries = 500)
  void aValueComesBack(@ForAll("values") Outer value) {
    Codec<Outer> codec = Codecs.of(Outer.class);

    assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
  }

  @Test
  void unknownFieldsFollowAMovedOrEditedElementAndNotAReplacedOne() {
    Attributes stored = list(line("a", "x"), line("b", "y"), line("c", "z"));
    Attributes known = list(line("a", null), line("b", null), line("c", null));

    assertThat(
            UnknownFields.keep(
                stored,
                known,
                list(line("b", null), line("new", null), line("C", null), line("more", null))))
        .isEqualTo(list(line("b", "y"), line("new", null), line("C", "z"), line("more", null)));
  }

  private static Attributes list(Value... lines) {
    return Attributes.EMPTY.with("lines", new Value.ListOf(List.of(lines)));
  }

  private static Attributes line(String name, String unknown) {
    return Attributes.builder(2)
        .put("name", name)
        .build()
        .with("unknown", unknown == null ? null : new Value.Text(unknown));
  }

  @Test
  void anUnknownFieldInsideANestedRecordStaysAndAKnownOneThatIsRemovedGoes() {
    Attributes stored = Attributes.of(Map.of("inner", line("a", "x"), "removed", Value.Num.of(1)));
    Attributes known = stored.with("inner", line("a", null));

    assertThat(UnknownFields.keep(stored, known, Attributes.of(Map.of("inner", line("b", null)))))
        .isEqualTo(Attributes.of(Map.of("inner", line("b", "x"))));
  }
}
