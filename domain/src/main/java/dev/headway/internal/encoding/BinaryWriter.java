package dev.headway.internal.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Collection;

/**
 * Writes values in a compact binary form, for adapters that pack several into one attribute. Equal
 * values give equal bytes, at most twice {@link Value#bytes()} plus 4. The form is part of the
 * stored format; {@link BinaryReader} reads it.
 */
public final class BinaryWriter {
  static final int NULL = 0;
  static final int FALSE = 1;
  static final int TRUE = 2;
  static final int TEXT = 3;
  static final int NUMBER = 4;
  static final int BYTES = 5;
  static final int LIST = 6;
  static final int MAP = 7;
  static final int SET = 8;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream(128);

  /** Starts with no bytes. */
  public BinaryWriter() {}

  /** Writes a number that is not negative: seven bits a byte, the lowest first. */
  public void count(long count) {
    long rest = count;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.write((int) (rest & 0x7F) | 0x80);
    }
    out.write((int) rest);
  }

  /** Writes any number, with the sign in the lowest bit. */
  public void signed(long number) {
    count((number << 1) ^ (number >> 63));
  }

  /** Writes a length and the text in UTF-8. */
  public void text(String text) {
    bytes(text.getBytes(UTF_8));
  }

  /** Writes a count and each name with its value. */
  public void attributes(Attributes attributes) {
    count(attributes.size());
    for (int i = 0; i < attributes.size(); i++) {
      text(attributes.name(i));
      value(attributes.value(i));
    }
  }

  /** Returns what has been written. */
  public byte[] toBytes() {
    return out.toByteArray();
  }

  private void bytes(byte[] bytes) {
    count(bytes.length);
    out.writeBytes(bytes);
  }

  private void value(Value value) {
    if (value instanceof Value.Text text) {
      count(TEXT);
      text(text.value());
    } else if (value instanceof Value.Num number) {
      count(NUMBER);
      BigDecimal shortest = number.value().stripTrailingZeros();
      // The number's own scale lies above bit 32, where a reader of format 1 does not look.
      long further = number.value().scale() - (long) Math.max(0, shortest.scale());
      signed((further << Integer.SIZE) + shortest.scale());
      bytes(shortest.unscaledValue().toByteArray());
    } else if (value instanceof Value.Bytes bytes) {
      count(BYTES);
      bytes(bytes.value());
    } else if (value instanceof Value.Bool bool) {
      count(bool.value() ? TRUE : FALSE);
    } else if (value instanceof Value.ListOf list) {
      elements(LIST, list.values());
    } else if (value instanceof Value.SetOf set) {
      elements(SET, set.values());
    } else if (value instanceof Attributes map) {
      count(MAP);
      attributes(map);
    } else {
      count(NULL);
    }
  }

  private void elements(int tag, Collection<Value> values) {
    count(tag);
    count(values.size());
    values.forEach(this::value);
  }
}
