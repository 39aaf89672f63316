package dev.headway.state;

/**
 * Turns a user's type into attributes and back. Java records need none of their own.
 *
 * <p>A codec is called from many threads. It may throw any exception, even a checked one, which
 * reaches the caller as a typed error that names the record. Stored attributes that it neither
 * reads nor writes are kept as they are. To find out which those are, the library may decode
 * variations of a stored state, so decoding must have no side effects.
 *
 * @param <T> the user's type
 */
public interface Codec<T> {
  /** The attribute that holds a state's schema number; absent for schema 1. */
  String SCHEMA = "@schema";

  /** Returns the attributes that stand for {@code value}. */
  Attributes encode(T value);

  /** Returns a new value, which shares nothing mutable with an earlier one. */
  T decode(Attributes attributes);

  /**
   * Returns a stored state in this codec's schema; the library calls it before {@link #decode}. A
   * state of a later schema is refused, since its fields may have another meaning.
   */
  default Attributes upgrade(Attributes stored) {
    if (stored.get(SCHEMA) != null) {
      throw new IllegalArgumentException(
          "it has schema "
              + stored.number(SCHEMA)
              + ", which this deployment does not know; upgrade it");
    }
    return stored;
  }

  /** Returns the id fields and the retired fields. A codec that wraps another passes them on. */
  default FieldRules rules() {
    return FieldRules.NONE;
  }
}
