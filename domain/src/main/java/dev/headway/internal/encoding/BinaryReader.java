package dev.headway.internal.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.scalars.Numbers;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;

/**
 * Reads what {@link BinaryWriter} wrote. Damaged input gives {@link IllegalArgumentException}, and
 * never an allocation out of proportion to its length.
 */
public final class BinaryReader {
  private static final int MAX_NUMBER_BYTES = 17;

  private final byte[] in;
  private int position;

  /** Reads from {@code in}, which must not change meanwhile. */
  public BinaryReader(byte[] in) {
    this.in = in;
  }

  /** Reads what {@link BinaryWriter#count} wrote. */
  public long count() {
    long count = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      check(position < in.length);
      byte next = in[position++];
      count |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return count;
      }
    }
    throw damaged();
  }

  /** Reads a count of things that follow, each at least a byte long. */
  public int length() {
    long length = count();
    check(length >= 0 && length <= in.length - position);
    return (int) length;
  }

  /** Reads what {@link BinaryWriter#signed} wrote. */
  public long signed() {
    long folded = count();
    return (folded >>> 1) ^ -(folded & 1);
  }

  /** Reads what {@link BinaryWriter#text} wrote. */
  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** Reads what {@link BinaryWriter#attributes} wrote. */
  public Attributes attributes() {
    return attributes(1);
  }

  /** Returns whether nothing is left. */
  public boolean isAtEnd() {
    return position == in.length;
  }

  /** Checks that nothing is left. */
  public void end() {
    check(isAtEnd());
  }

  private Attributes attributes(int depth) {
    Attributes.Builder builder = Attributes.builder(1);
    for (int left = length(); left > 0; left--) {
      builder.put(text(), value(depth));
    }
    return builder.build();
  }

  private byte[] bytes() {
    int length = length();
    position += length;
    return Arrays.copyOfRange(in, position - length, position);
  }

  private Value value(int depth) {
    check(depth <= Value.MAX_DEPTH + 1);
    return switch ((int) count()) {
      case BinaryWriter.NULL -> Value.Null.INSTANCE;
      case BinaryWriter.FALSE -> new Value.Bool(false);
      case BinaryWriter.TRUE -> new Value.Bool(true);
      case BinaryWriter.TEXT -> new Value.Text(text());
      case BinaryWriter.NUMBER -> number();
      case BinaryWriter.BYTES -> new Value.Bytes(bytes());
      case BinaryWriter.LIST -> new Value.ListOf(elements(depth + 1));
      case BinaryWriter.SET -> new Value.SetOf(new HashSet<>(elements(depth + 1)));
      case BinaryWriter.MAP -> attributes(depth + 1);
      default -> throw damaged();
    };
  }

  private Value number() {
    long scales = signed();
    int shortest = (int) scales;
    byte[] digits = bytes();
    check(digits.length <= MAX_NUMBER_BYTES);
    int scale = Numbers.checkScale(Math.max(0, shortest) + ((scales - shortest) >> Integer.SIZE));
    BigDecimal number = new BigDecimal(new BigInteger(digits), Numbers.checkScale(shortest));
    check(scale >= shortest || number.signum() == 0);
    return new Value.Num(number.setScale(scale));
  }

  private List<Value> elements(int depth) {
    List<Value> values = new ArrayList<>();
    for (int left = length(); left > 0; left--) {
      values.add(value(depth));
    }
    return values;
  }

  private void check(boolean sound) {
    if (!sound) {
      throw damaged();
    }
  }

  private IllegalArgumentException damaged() {
    return new IllegalArgumentException("unreadable at byte " + position + " of " + in.length);
  }
}
