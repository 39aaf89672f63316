package dev.headway.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The binary form and the digest are stored, so their bytes never change. */
class BinaryFormTest {
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void eachTypeHasItsTag() {
    Attributes all =
        Attributes.builder(1)
            .put(
                "a",
                new Value.ListOf(
                    List.of(Value.Null.INSTANCE, new Value.Bool(false), new Value.Bool(true))))
            .put(
                "b",
                new Value.SetOf(Set.of(Value.Num.of(-100), new Value.Num(new BigDecimal("1.5")))))
            .put("c", Attributes.builder(1).put("d", "é").build())
            .put("e", new Value.Bytes(new byte[] {-1}))
            .build();
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(all);

    assertThat(HEX.formatHex(writer.toBytes()))
        .isEqualTo(
            "04"
                + "01610603000102"
                + "01620802040301ff0402010f"
                + "0163070101640302c3a9"
                + "01650501ff");
  }

  @Test
  void aDigestIsTheStartOfTheSha256OfThatForm() {
    // No attributes are the one byte 0.
    assertThat(HEX.formatHex(Base64.getUrlDecoder().decode(Digest.text(Attributes.EMPTY))))
        .isEqualTo("6e340b9cffb37a989ca544e6bb780a2c");
  }

  @ParameterizedTest
  @CsvSource({"0,00", "-1,01", "63,7e", "64,8001", "-9223372036854775808,ffffffffffffffffff01"})
  void aNumberTakesSevenBitsAByte(long number, String bytes) {
    BinaryWriter writer = new BinaryWriter();
    writer.signed(number);

    assertThat(HEX.formatHex(writer.toBytes())).isEqualTo(bytes);
    assertThat(new BinaryReader(writer.toBytes()).signed()).isEqualTo(number);
  }

  @ParameterizedTest
  @CsvSource({
    "a count that never ends,8080808080808080808000",
    "a negative length,ffffffffffffffffff01",
    "a text longer than the rest,0101610302ff",
    "an unknown tag,01016109",
    "a number of 18 bytes,010161040012000000000000000000000000000000000001",
    "bytes left over,0000"
  })
  void damageIsRefusedWithItsPlace(String damage, String bytes) {
    BinaryReader reader = new BinaryReader(HEX.parseHex(bytes));

    assertThatThrownBy(
            () -> {
              reader.attributes();
              reader.end();
            },
            damage)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("unreadable at byte");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0601", "0801", "07010161"})
  void endlessNestingIsRefusedBeforeTheStackOverflows(String level) {
    byte[] endless = HEX.parseHex("010161" + level.repeat(100_000));

    assertThatThrownBy(() -> new BinaryReader(endless).attributes())
        .isInstanceOf(IllegalArgumentException.class);
  }
}
