package dev.headway.engine.codec;

import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.internal.encoding.Delta;
import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A user's codec with DynamoDB's limits around it, so that what passes in memory passes on AWS. Its
 * errors are typed and name the record.
 *
 * @param <T> the user's type
 */
public final class CheckedCodec<T> {

  /** Setting this many attributes and removing as many fits an update expression's 4,096 bytes. */
  public static final int MAX_FIELDS = 250;

  /** A name that an index or an expression can use. */
  private static final int MAX_NAME_LENGTH = 255;

  /**
   * A state in both forms.
   *
   * @param value what {@code attributes} decode to
   * @param attributes what is stored
   * @param <T> the user's type
   */
  public record Encoded<T>(T value, Attributes attributes) {}

  /**
   * A stored state that is about to be changed.
   *
   * @param value for the user's function, which may even mutate it
   * @param stored what is stored, in the codec's schema and less retired fields
   * @param known what the codec writes for {@code value}
   * @param source the objects in {@code value}; null if all that is stored is known
   * @param <T> the user's type
   */
  public record Opened<T>(T value, Attributes stored, Attributes known, @Nullable Source source) {}

  private final Codec<T> codec;
  private final Predicate<String> reserved;
  private final int maxBytes;

  /** Wraps {@code codec} for a store that keeps the {@code reserved} names to itself. */
  public CheckedCodec(Codec<T> codec, Predicate<String> reserved) {
    this(codec, reserved, Sizes.MAX_STATE_BYTES);
  }

  /** The same, for content that may have more bytes than an item holds. */
  public CheckedCodec(Codec<T> codec, Predicate<String> reserved, int maxBytes) {
    this.maxBytes = maxBytes;
    this.codec = new BothNamesCodec<>(Objects.requireNonNull(codec, "codec"));
    this.reserved = reserved;
  }

  /** Returns the value of a stored state. */
  public T decode(Object subject, Attributes stored) {
    try {
      return Objects.requireNonNull(codec.decode(codec.upgrade(stored)), "the codec returned null");
    } catch (Throwable e) {
      throw unreadable(subject, e);
    }
  }

  /** Decodes a stored state for a change. */
  public Opened<T> open(Object subject, Attributes stored) {
    return withinLimit(() -> opened(subject, stored));
  }

  private Opened<T> opened(Object subject, Attributes stored) {
    try {
      Attributes upgraded = codec.upgrade(stored);
      T value = Objects.requireNonNull(codec.decode(upgraded), "the codec returned null");
      Attributes known = codec.encode(value);
      Attributes kept =
          upgraded.equals(known) ? known : DeclaredFields.withoutRetired(upgraded, codec.rules());
      if (kept.equals(known)) {
        return new Opened<>(value, known, known, null);
      }
      Source source = Source.of(known, codec.rules(), value);
      return new Opened<>(
          value, RetiredByClass.remove(Place.root(kept, source, codec)), known, source);
    } catch (Throwable e) {
      throw unreadable(subject, e);
    }
  }

  /** Returns what the user's type sees of a stored state, under the names that the type uses. */
  public Attributes view(Object subject, Attributes stored) {
    // An erased version has no attributes, and no type need be able to read that.
    return stored.size() == 0
        ? stored
        : DeclaredFields.namedAsInType(open(subject, stored).known(), codec.rules())
            .without(Codec.SCHEMA::equals);
  }

  /** Returns a stored state for writing again: itself, unless it holds a retired field. */
  public Attributes withoutRetired(Object subject, Attributes stored) {
    Attributes upgraded;
    try {
      upgraded = codec.upgrade(stored);
    } catch (Throwable e) {
      throw unreadable(subject, e);
    }
    Opened<T> state;
    try {
      state = open(subject, stored);
    } catch (UnreadableStateException e) {
      // A state that the codec cannot write again can still be deleted and restored as it is.
      if (DeclaredFields.withoutRetired(upgraded, codec.rules()).equals(upgraded)) {
        return stored;
      }
      throw e;
    }
    return state.stored().equals(upgraded) ? stored : rewrite(subject, state).attributes();
  }

  /**
   * Encodes a state, keeping what the codec did not know of the one before. It is decoded again at
   * once, since a state that cannot be read back would block its record for good.
   */
  public Encoded<T> encode(Object subject, @Nullable T value, @Nullable Opened<T> before) {
    return withinLimit(() -> encoded(subject, value, before));
  }

  private <V> V withinLimit(Supplier<V> conversion) {
    return maxBytes == Sizes.MAX_STATE_BYTES
        ? conversion.get()
        : SizeBudget.within(maxBytes, conversion);
  }

  private Encoded<T> encoded(Object subject, @Nullable T value, @Nullable Opened<T> before) {
    try {
      Attributes attributes = codec.encode(Objects.requireNonNull(value, "it is null"));
      // An application's own codec may have kept no budget.
      new SizeBudget().spend(attributes.bytes());
      checkNames(attributes);
      if (before != null && !before.stored().equals(before.known())) {
        attributes =
            UnknownFields.keep(place(before), Source.of(attributes, codec.rules(), value))
                .without(reserved);
      }
      return checked(attributes);
    } catch (Throwable e) {
      throw unstorable(subject, e);
    }
  }

  /** Returns what the codec declares of its fields. */
  public FieldRules rules() {
    return codec.rules();
  }

  /**
   * Returns a state with some of the attributes that the codec writes changed. Unless the type
   * makes more of that, as with a field that it works out from others, all else stays as it is
   * stored.
   */
  public Encoded<T> edit(Object subject, Opened<T> before, UnaryOperator<Attributes> change) {
    try {
      Attributes known = change.apply(before.known());
      T value = Objects.requireNonNull(codec.decode(known), "it decodes to null");
      if (!codec.encode(value).equals(known)) {
        return encode(subject, value, before);
      }
      Attributes stored =
          before.source() == null
              ? known
              : Delta.between(before.known(), known).applyTo(before.stored());
      checkSize(stored);
      return new Encoded<>(value, stored);
    } catch (HeadwayException e) {
      throw e;
    } catch (Throwable e) {
      throw unstorable(subject, e);
    }
  }

  /** Returns the value of a state that needs no upgrade; empty if it does, or cannot be read. */
  public Optional<T> asStored(Attributes stored) {
    try {
      return codec.upgrade(stored).equals(stored)
          ? Optional.of(codec.decode(stored))
          : Optional.empty();
    } catch (Exception unreadable) {
      return Optional.empty();
    }
  }

  /** Returns whether the type reads these attributes, and writes them back as they are. */
  public boolean holds(Attributes known) {
    return known.equals(Place.readBack(codec, known));
  }

  /**
   * Returns an earlier state for writing again, with its own unknown fields. Unknown fields that
   * only the current state has are added where they belong to the same value.
   */
  public Encoded<T> revert(Object subject, Attributes earlier, Attributes current) {
    Opened<T> then = open(subject, earlier);
    Opened<T> now = open(subject, current);
    Attributes restored = rewrite(subject, then).attributes();
    try {
      Place target = Place.root(restored, place(then).source(), codec);
      return checked(LaterFields.add(target, place(now)).without(reserved));
    } catch (Throwable e) {
      throw unstorable(subject, e);
    }
  }

  private Encoded<T> rewrite(Object subject, Opened<T> state) {
    return encode(subject, state.value(), state);
  }

  private Place place(Opened<T> state) {
    Source source = state.source();
    return Place.root(
        state.stored(),
        source == null ? Source.of(state.known(), codec.rules(), state.value()) : source,
        codec);
  }

  private Encoded<T> checked(Attributes attributes) {
    checkSize(attributes);
    return new Encoded<>(
        Objects.requireNonNull(codec.decode(attributes), "it decodes to null"), attributes);
  }

  private static InvalidInputException unstorable(Object subject, Throwable cause) {
    return new InvalidInputException(
        subject + ": the value cannot be stored: " + describe(cause), cause);
  }

  private void checkNames(Attributes attributes) {
    for (int i = 0; i < attributes.size(); i++) {
      String name = attributes.name(i);
      if (name.length() > MAX_NAME_LENGTH) {
        throw new IllegalArgumentException(
            "a field's name is over " + MAX_NAME_LENGTH + " characters");
      }
      if (reserved.test(name)) {
        throw new IllegalArgumentException(
            "field '" + name + "' is named like a key or a reserved attribute; rename it");
      }
    }
  }

  private void checkSize(Attributes attributes) {
    if (attributes.bytes() > maxBytes) {
      throw new IllegalArgumentException(
          "it is " + attributes.bytes() + " bytes; the limit is " + maxBytes);
    }
    if (attributes.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "it has "
              + attributes.size()
              + " top-level fields; the limit is "
              + MAX_FIELDS
              + ", so nest some");
    }
  }

  private static UnreadableStateException unreadable(Object subject, Throwable cause) {

    return new UnreadableStateException(
        subject + ": the stored state cannot be read: " + describe(cause), cause);
  }

  private static String describe(Throwable cause) {
    String message = cause.getMessage();
    return cause instanceof RuntimeException && message != null ? message : cause.toString();
  }

  /** Encodes something small that is stored beside a state, such as a refusal. */
  public static <V> Attributes encodeSmall(String subject, Codec<V> codec, V value, int maxBytes) {
    Attributes stored =
        new CheckedCodec<>(codec, name -> false).encode(subject, value, null).attributes();
    if (stored.bytes() > maxBytes) {
      throw new InvalidInputException(
          subject + ": it is " + stored.bytes() + " bytes; the limit is " + maxBytes, null);
    }
    return stored;
  }
}
