package dev.headway.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.codec.Codecs;
import dev.headway.conversations.ConversationOptions;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.Key;
import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.internal.scalars.Utf8;
import dev.headway.records.RecordOptions;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.TimelineOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit at its last allowed and its first refused value. */
class LimitsTest {
  @ParameterizedTest
  @CsvSource({
    "1E-130,1E-131",
    "9.9E+125,1E+126",
    "-1E-130,-1E+999999999",
    "12345678901234567890123456789012345678,123456789012345678901234567890123456789"
  })
  void numbers(BigDecimal allowed, BigDecimal refused) {
    assertThat(new Value.Num(allowed).value()).isEqualByComparingTo(allowed);
    assertThatThrownBy(() -> new Value.Num(refused)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void nesting() {
    Value deepest =
        Stream.<Value>iterate(Value.Null.INSTANCE, inner -> new Value.ListOf(List.of(inner)))
            .skip(31)
            .findFirst()
            .orElseThrow();
    Attributes state = Attributes.EMPTY.with("a", deepest);
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(state);

    assertThat(new BinaryReader(writer.toBytes()).attributes().depth()).isEqualTo(32);
    assertThatThrownBy(() -> Attributes.EMPTY.with("a", state)).hasMessageContaining("32 levels");
    byte[] endless = new byte[100_000];
    IntStream.range(0, endless.length).forEach(i -> endless[i] = (byte) (i % 2 == 0 ? 1 : 6));
    endless[1] = 1;
    assertThatThrownBy(() -> new BinaryReader(endless).attributes())
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void namesAndSets() {
    assertThat(Attributes.EMPTY.with("財".repeat(21_845), Value.Null.INSTANCE).bytes())
        .isEqualTo(3 + 65_535 + 2);
    assertThatThrownBy(() -> Attributes.EMPTY.with("財".repeat(21_845) + "x", Value.Null.INSTANCE))
        .hasMessageContaining("65535");
    for (Set<Value> refused :
        List.<Set<Value>>of(
            Set.of(), Set.of(Value.Null.INSTANCE), Set.of(new Value.Text("1"), Value.Num.of(1)))) {
      assertThatThrownBy(() -> new Value.SetOf(refused))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u007f", "\u0080", "\u07ff", "\u0800", "a👛b"})
  void utf8Lengths(String text) {
    assertThat(Utf8.length(text)).isEqualTo(text.getBytes(UTF_8).length);
  }

  @Test
  void statesAndTheirFieldNames() {
    CheckedCodec<String> text = new CheckedCodec<>(Codecs.of(String.class), name -> false);
    int room = Sizes.MAX_STATE_BYTES - 9;

    assertThat(text.encode("R", "x".repeat(room), null).attributes().bytes()).isEqualTo(400_000);
    assertThatThrownBy(() -> text.encode("R", "x".repeat(room + 1), null))
        .isInstanceOf(InvalidInputException.class);
    assertThat(CheckedCodec.encodeSmall("R", Codecs.of(String.class), "x", 10).bytes())
        .isEqualTo(10);
    assertThatThrownBy(() -> CheckedCodec.encodeSmall("R", Codecs.of(String.class), "xx", 10))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void settings() {
    Index<String> index = Index.of("GSI2", (id, state, time) -> Optional.empty());
    Duration millennium = Duration.ofDays(365_000);
    assertThat(List.of(index.withShards(1), index.withShards(64)))
        .extracting(Index::shards)
        .containsExactly(1, 64);
    assertThat(
            RecordOptions.defaults().keepFor(Duration.ofSeconds(1)).keepLast(1).keepFor(millennium))
        .isEqualTo(new RecordOptions<>(List.of(), Optional.of(millennium), 1));
    assertThat(
            TimelineOptions.defaults()
                .withParallelism(1)
                .withParallelism(256)
                .withMaxSkew(Duration.ZERO)
                .parallelism())
        .isEqualTo(256);
    assertThat(ScanOptions.defaults().withItemsPerSecond(1).withMaxItems(1))
        .extracting(ScanOptions::itemsPerSecond, ScanOptions::maxItems)
        .containsExactly(1, 1L);
    assertThat(ConversationOptions.defaults().withMaxSkew(Duration.ZERO).maxSkew()).isZero();

    for (Runnable refused :
        List.<Runnable>of(
            () -> index.withShards(0),
            () -> index.withShards(65),
            () -> Index.of("ab", index.function()),
            () -> index.withAttributes("a", "a"),
            () -> index.withAttributes("", "a"),
            () -> RecordOptions.defaults().keepLast(0),
            () -> RecordOptions.defaults().keepFor(Duration.ofMillis(999)),
            () -> TimelineOptions.defaults().keepFor(millennium.plusDays(1)),
            () -> TimelineOptions.defaults().withParallelism(0),
            () -> TimelineOptions.defaults().withParallelism(257),
            () -> TimelineOptions.defaults().withMaxSkew(Duration.ofNanos(-1)),
            () -> ScanOptions.defaults().withItemsPerSecond(0),
            () -> ScanOptions.defaults().withMaxItems(0),
            () -> WriteOptions.expectVersion(0),
            () -> Timestamps.millis(Instant.MAX),
            () -> Timestamps.format(Instant.EPOCH, ChronoUnit.DAYS),
            () -> Key.of(new Object()),
            () -> Key.of(Double.NaN))) {
      assertThatThrownBy(refused::run).isInstanceOf(InvalidInputException.class);
    }
  }

  @Test
  void plainMaps() {
    CheckedCodec<Map<String, Object>> maps =
        new CheckedCodec<>(Codecs.ofMaps(map -> map, map -> map), name -> false);
    Map<String, Object> loop = new HashMap<>();
    loop.put("a", loop);
    List<Object> ring = new ArrayList<>();
    ring.add(ring);

    for (UnaryOperator<Object> wrap :
        List.<UnaryOperator<Object>>of(List::of, inner -> Map.of("a", inner))) {
      Object deepest = Stream.iterate("", wrap).skip(31).findFirst().orElseThrow();
      assertThat(maps.encode("R", Map.of("x".repeat(255), deepest), null).attributes().depth())
          .isEqualTo(32);
    }
    for (Map<String, Object> refused :
        List.<Map<String, Object>>of(
            loop, Map.of("a", ring), Map.of("x".repeat(256), 1), Map.of("a", new Object()))) {
      assertThatThrownBy(() -> maps.encode("R", refused, null))
          .isInstanceOf(InvalidInputException.class);
    }
  }
}
