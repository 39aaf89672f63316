package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.codec.Codecs;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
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
import net.jqwik.api.constraints.IntRange;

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

  record Group(Set<Inner> members, Set<Set<Boolean>> flags) {}

  @Provide
  Arbitrary<List<Inner>> members() {
    return values().map(outer -> List.copyOf(outer.map().values()));
  }

  @Property(seed = "2", tries = 200)
  void equalSetsAreStoredAlike(@ForAll("members") List<Inner> members) {
    Codec<Group> codec = Codecs.of(Group.class);
    List<Inner> reversed = new ArrayList<>(members);
    Collections.reverse(reversed);

    assertThat(
            codec.encode(
                new Group(
                    new LinkedHashSet<>(members),
                    Set.of(new LinkedHashSet<>(List.of(true, false))))))
        .isEqualTo(
            codec.encode(
                new Group(
                    new LinkedHashSet<>(reversed),
                    Set.of(new LinkedHashSet<>(List.of(false, true))))));
  }

  record Decimals(BigDecimal alone, Set<BigDecimal> set, Map<BigDecimal, Double> byKey) {}

  @Property(seed = "3", tries = 200)
  void onlyADecimalHasAScaleAndItComesBack(
      @ForAll short digits, @ForAll @IntRange(min = -5, max = 9) int scale) {
    Codec<Decimals> codec = Codecs.of(Decimals.class);
    BigDecimal number = BigDecimal.valueOf(digits, scale);
    Decimals value = new Decimals(number, Set.of(number), Map.of(number, number.doubleValue()));

    Attributes stored = codec.encode(value);

    assertThat(codec.decode(stored)).isEqualTo(value);
    assertThat(stored.get("byKey").hasScale()).isFalse();
  }
}
