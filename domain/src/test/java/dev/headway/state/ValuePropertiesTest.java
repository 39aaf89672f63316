package dev.headway.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.codec.Codecs;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.engine.paging.Pager;
import dev.headway.errors.InvalidCursorException;
import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.internal.encoding.Delta;
import dev.headway.internal.encoding.Digest;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ValuePropertiesTest {
  @Provide
  Arbitrary<Attributes> states() {
    return maps(values(3));
  }

  @Property(seed = "1", tries = 500)
  void ourSizeIsNeverBelowDynamoDbsNorFarAbove(@ForAll("states") Attributes state) {
    assertThat(state.bytes()).isBetween(billed(state), 20 * billed(state));
    assertThat(state.footprint()).isGreaterThan(state.bytes());
  }

  @Property(seed = "2", tries = 500)
  void theBinaryFormComesBackAndIsAtMostTwiceTheSize(@ForAll("states") Attributes state) {
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(state);
    BinaryReader reader = new BinaryReader(writer.toBytes());

    assertThat(reader.attributes())
        .isEqualTo(state)
        .hasSameHashCodeAs(state)
        .hasToString(state.toString());
    reader.end();
    assertThat((long) writer.toBytes().length).isLessThanOrEqualTo(2 * state.bytes() + 4);
    assertThatThrownBy(
            () ->
                new BinaryReader(Arrays.copyOf(writer.toBytes(), writer.toBytes().length - 1))
                    .attributes())
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Property(seed = "3", tries = 300)
  void aDeltaTurnsOneStateIntoTheOther(
      @ForAll("states") Attributes before, @ForAll("states") Attributes after) {
    assertThat(Delta.between(before, after).applyTo(before)).isEqualTo(after);
    assertThat(Digest.text(before).equals(Digest.text(after)))
        .isEqualTo(before.normalised().equals(after.normalised()));
  }

  @Property(seed = "4", tries = 1000)
  void aMutatedCursorIsRefused(
      @ForAll("states") Attributes position,
      @ForAll int place,
      @ForAll char other,
      @ForAll boolean cut) {
    String cursor = OpaqueText.seal("list", position);
    int at = Math.floorMod(place, cursor.length());
    char replacement = "AZaz09-_=+".charAt(other % 10);
    String mutated =
        cursor.substring(0, at)
            + (cut
                ? ""
                : (replacement == cursor.charAt(at) ? '!' : replacement)
                    + cursor.substring(at + 1));

    assertThat(Pager.open("list", " " + cursor + "\n")).isEqualTo(position);
    assertThatThrownBy(() -> Pager.open("list", mutated))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(() -> Pager.open("another list", cursor))
        .isInstanceOf(InvalidCursorException.class);
  }

  @Property(seed = "5", tries = 2000)
  void randomBytesAreRefusedWithoutALargeAllocation(@ForAll byte[] bytes) {
    assertThat(Stream.ofNullable(catchThrowable(() -> new BinaryReader(bytes).attributes())))
        .allMatch(IllegalArgumentException.class::isInstance);
  }

  @Property(seed = "6", tries = 300)
  void plainMapsLoseNothingButThatASetIsOne(@ForAll("states") Attributes state) {
    Codec<Map<String, Object>> codec = Codecs.ofMaps(map -> map, map -> map);

    Attributes back = codec.encode(codec.decode(state));

    assertThat(back.toString())
        .isEqualTo(
            state
                .toString()
                .replaceAll(
                    "SetOf\\[values=(\\[(?:Bytes\\[\\d+]|Num\\[[^]]*]|\"[a-zé財👛]*\"|, )*])]",
                    "$1"));
  }

  private static Arbitrary<Attributes> maps(Arbitrary<Value> values) {
    return Arbitraries.maps(Arbitraries.of("a", "b", "é", "財👛"), values)
        .ofMaxSize(4)
        .map(Attributes::of);
  }

  private static Arbitrary<Value> values(int depth) {
    Arbitrary<Value> text =
        Arbitraries.of("a", "é", "財", "👛")
            .list()
            .ofMaxSize(9)
            .map(pieces -> String.join("", pieces))
            .map(Value.Text::new);
    Arbitrary<Value> number =
        Combinators.combine(
                Arbitraries.bigIntegers()
                    .between(BigInteger.TEN.pow(37).negate(), BigInteger.TEN.pow(37)),
                Arbitraries.integers().between(-80, 120))
            .as((digits, scale) -> new Value.Num(new BigDecimal(digits, scale)));
    Arbitrary<Value> bytes =
        Arbitraries.bytes().array(byte[].class).ofMaxSize(20).map(Value.Bytes::new);
    Arbitrary<Value> sets =
        Arbitraries.of(text, number, bytes)
            .flatMap(
                elements ->
                    elements
                        .set()
                        .uniqueElements(Value::normalised)
                        .ofMinSize(1)
                        .ofMaxSize(3)
                        .map(Value.SetOf::new));
    Arbitrary<Value> flat =
        Arbitraries.oneOf(
            text,
            number,
            bytes,
            sets,
            Arbitraries.of(Value.Null.INSTANCE, new Value.Bool(true), new Value.Bool(false)));
    return depth == 0
        ? flat
        : Arbitraries.oneOf(
            flat,
            values(depth - 1).list().ofMaxSize(3).map(Value.ListOf::new),
            maps(values(depth - 1)));
  }

  /** DynamoDB's documented sizes, with a number's digits paired around its decimal point. */
  private static long billed(Value value) {
    if (value instanceof Value.Text text) {
      return text.value().getBytes(UTF_8).length;
    } else if (value instanceof Value.Num number) {
      BigDecimal digits = number.value().stripTrailingZeros();
      return (digits.precision() + Math.floorMod(digits.scale(), 2) + 1) / 2
          + (digits.signum() < 0 ? 2L : 1L);
    } else if (value instanceof Value.Bytes bytes) {
      return bytes.value().length;
    } else if (value instanceof Value.SetOf set) {
      return set.values().stream().mapToLong(ValuePropertiesTest::billed).sum();
    } else if (value instanceof Value.ListOf list) {
      return 3 + list.values().stream().mapToLong(element -> 1 + billed(element)).sum();
    } else if (value instanceof Attributes map) {
      return 3
          + map.toMap().entrySet().stream()
              .mapToLong(
                  entry -> 1 + entry.getKey().getBytes(UTF_8).length + billed(entry.getValue()))
              .sum();
    }
    return 1;
  }
}
