package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.errors.DamagedDataException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class CarryPropertiesTest {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");

  @Provide
  Arbitrary<Head> heads() {
    Arbitrary<Value> value =
        Arbitraries.oneOf(
            Arbitraries.strings().alpha().ofMaxLength(5).map(Value.Text::new),
            Arbitraries.longs().map(Value.Num::of));
    Arbitrary<Attributes> state =
        Arbitraries.maps(Arbitraries.of("a", "b", "c", "財"), value)
            .ofMaxSize(4)
            .map(Attributes::of);
    Arbitrary<StoredVersion> version =
        Combinators.combine(
                Arbitraries.longs().between(0, 1L << 42),
                Arbitraries.of("", "one", "two"),
                state,
                Arbitraries.of(StoredVersion.Life.class),
                state,
                Arbitraries.of(0L, 1L << 31))
            .as(
                (millis, commit, content, life, note, expiry) ->
                    new StoredVersion(
                        KEY,
                        millis % 1000 + 1,
                        Instant.ofEpochMilli(millis),
                        commit,
                        content,
                        life,
                        note,
                        expiry));
    Arbitrary<Marker> marker =
        Combinators.combine(
                Arbitraries.of("r1", "👛"),
                Arbitraries.of(Marker.Answer.class),
                Arbitraries.of("one", "two"),
                state)
            .as(
                (id, answer, commit, reason) ->
                    new Marker(KEY, id, "print", answer, 7, commit, reason));
    return Combinators.combine(version, version.list().ofMaxSize(6), marker.list().ofMaxSize(3))
        .as(
            (newest, carried, carriedMarkers) ->
                new Head(
                    new Head.Token(newest.number(), "one", 0),
                    newest,
                    1,
                    Head.Expiring.NONE,
                    List.of(),
                    carried,
                    carriedMarkers));
  }

  @Property(seed = "1", tries = 300)
  void whatAHeadCarriesComesBack(@ForAll("heads") Head head) {
    assertThat(Carry.unpack(KEY, Carry.pack(KEY, head, head.state()), head.state()))
        .isEqualTo(
            new Carry(
                head.newest(), head.carried(), head.carriedMarkers(), head.carriedMessages()));
  }

  @Property(seed = "2", tries = 1000)
  void anyMutationIsDamage(
      @ForAll("heads") Head head, @ForAll int place, @ForAll byte bits, @ForAll boolean cut) {
    byte[] packed = Carry.pack(KEY, head, head.state());
    int at = Math.floorMod(place, packed.length);
    packed[at] = (byte) (packed[at] ^ (bits == 0 ? 1 : bits));

    assertThatThrownBy(() -> read(cut ? Arrays.copyOf(packed, at) : packed))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("WALLET#w1");
  }

  @Property(seed = "3", tries = 2000)
  void garbageWithAValidChecksumIsDamageOrAHead(
      @ForAll("heads") Head head, @ForAll int place, @ForAll byte bits) {
    byte[] packed = Carry.pack(KEY, head, head.state());
    packed[Math.floorMod(place, packed.length - 4)] = bits;
    CRC32C crc = new CRC32C();
    crc.update(packed, 0, packed.length - 4);
    ByteBuffer.wrap(packed).putInt(packed.length - 4, (int) crc.getValue());

    assertThat(Stream.ofNullable(catchThrowable(() -> read(packed))))
        .allMatch(DamagedDataException.class::isInstance);
  }

  private static Head read(byte[] packed) {
    TableLayout layout = TableLayout.defaults();
    return new HeadItems(layout, new SummaryItems(layout, new Keys(layout)))
        .read(
            KEY,
            Map.of(
                Attribute.LATEST,
                Item.number(1),
                Attribute.COMMIT,
                Item.text("one"),
                Attribute.CARRY,
                AttributeValue.fromB(SdkBytes.fromByteArray(packed))));
  }
}
