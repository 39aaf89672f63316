package dev.headway.chatmemory;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the untyped values of a message's metadata with their Java types. What DynamoDB has no
 * type for is a map of a tag and the value.
 */
final class JavaValues {
  private static final String TAG = "@";
  private static final String VALUE = "value";
  private static final String CLASS = "class";

  /** A type whose {@code toString()} loses nothing. */
  private record Parsed(Class<?> type, Function<String, Object> parser) {}

  private static final Map<String, Parsed> PARSED =
      Stream.of(
              new Parsed(Long.class, Long::valueOf),
              new Parsed(Short.class, Short::valueOf),
              new Parsed(Byte.class, Byte::valueOf),
              new Parsed(Double.class, Double::valueOf),
              new Parsed(Float.class, Float::valueOf),
              new Parsed(Character.class, text -> text.charAt(0)),
              new Parsed(BigDecimal.class, BigDecimal::new),
              new Parsed(BigInteger.class, BigInteger::new),
              new Parsed(UUID.class, UUID::fromString),
              new Parsed(URI.class, URI::create),
              new Parsed(Instant.class, Instant::parse),
              new Parsed(Duration.class, Duration::parse),
              new Parsed(LocalDate.class, LocalDate::parse),
              new Parsed(LocalTime.class, LocalTime::parse),
              new Parsed(OffsetTime.class, OffsetTime::parse),
              new Parsed(YearMonth.class, YearMonth::parse),
              new Parsed(Year.class, Year::parse),
              new Parsed(Period.class, Period::parse),
              new Parsed(LocalDateTime.class, LocalDateTime::parse),
              new Parsed(OffsetDateTime.class, OffsetDateTime::parse),
              new Parsed(ZonedDateTime.class, ZonedDateTime::parse))
          .collect(
              Collectors.toUnmodifiableMap(
                  parsed -> parsed.type.getSimpleName(), parsed -> parsed));

  private JavaValues() {}

  static Value encode(@Nullable Object value, int depth) {
    if (depth > Value.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "its metadata is nested too deeply or holds itself; flatten it");
    }
    if (value == null) {
      return Value.Null.INSTANCE;
    } else if (value instanceof String text) {
      return text(text);
    } else if (value instanceof Boolean flag) {
      return new Value.Bool(flag);
    } else if (value instanceof Integer number) {
      return Value.Num.of(number);
    } else if (value instanceof byte[] bytes) {
      return new Value.Bytes(bytes);
    } else if (value instanceof Set<?> set) {
      return tagged("Set", list(set.stream(), depth));
    } else if (value instanceof Collection<?> list) {
      return list(list.stream(), depth);
    } else if (value instanceof Map<?, ?> map) {
      return map(map, depth);
    } else if (value instanceof Optional<?> optional) {
      return tagged("Optional", encode(optional.orElse(null), depth + 1));
    }
    return object(value, depth);
  }

  static @Nullable Object decode(Value value) {
    if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Bool flag) {
      return flag.value();
    } else if (value instanceof Value.Num number) {
      return number.value().intValueExact();
    } else if (value instanceof Value.Bytes bytes) {
      return bytes.value();
    } else if (value instanceof Value.ListOf list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.values().forEach(each -> elements.add(decode(each)));
      return elements;
    } else if (value instanceof Attributes fields) {
      if (fields.get(TAG) != null) {
        return untagged(fields);
      }
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      fields.forEach((name, each) -> map.put(name, decode(each)));
      return map;
    }
    return null;
  }

  private static Value object(Object value, int depth) {
    Class<?> type = value.getClass();
    Parsed parsed = PARSED.get(type.getSimpleName());
    if (parsed != null && parsed.type == type) {
      return tagged(type.getSimpleName(), text(value.toString()));
    } else if (type == Date.class) {
      return tagged("Date", text(((Date) value).toInstant().toString()));
    } else if (value instanceof Enum<?> constant) {
      return named("Enum", constant.getDeclaringClass(), text(constant.name()));
    } else if (type.isArray()) {
      return named(
          "Array",
          type,
          list(
              IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)),
              depth));
    }
    return NamedTypes.components(value)
        .<Value>map(components -> named("Record", type, map(components, depth)))
        .orElseGet(() -> text(String.valueOf(value)));
  }

  private static @Nullable Object untagged(Attributes fields) {
    String tag = fields.text(TAG);
    Object value = decode(fields.get(VALUE, Value.class));
    if (value == null) {
      return Optional.empty();
    }
    Parsed parsed = PARSED.get(tag);
    return switch (tag) {
      case "String" -> ByteBuffer.wrap((byte[]) value).asCharBuffer().toString();
      case "Date" -> Date.from(Instant.parse((String) value));
      case "Set" -> new LinkedHashSet<>((List<?>) value);
      case "Map" -> pairs((List<?>) value);
      case "Optional" -> Optional.of(value);
      case "Enum" -> NamedTypes.constant(fields.text(CLASS), (String) value);
      case "Array" -> NamedTypes.array(fields.text(CLASS), (List<?>) value);
      case "Record" -> NamedTypes.record(fields.text(CLASS), (Map<?, ?>) value);
      default -> parsed == null ? value : parsed.parser.apply((String) value);
    };
  }

  /** Text that was cut inside a character has no UTF-8 form. */
  private static Value text(String text) {
    if (isWellFormed(text)) {
      return new Value.Text(text);
    }
    ByteBuffer units = ByteBuffer.allocate(2 * text.length());
    units.asCharBuffer().put(text);
    return tagged("String", new Value.Bytes(units.array()));
  }

  private static boolean isWellFormed(String text) {
    return text.codePoints()
        .noneMatch(point -> point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
  }

  private static Value list(Stream<?> elements, int depth) {
    return new Value.ListOf(elements.map(each -> encode(each, depth + 1)).toList());
  }

  private static Value map(Map<?, ?> map, int depth) {
    if (!map.keySet().stream().allMatch(JavaValues::isName)) {
      return tagged(
          "Map",
          list(
              map.entrySet().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue())),
              depth));
    }
    Attributes.Builder fields = Attributes.builder(map.size());
    map.forEach((name, each) -> fields.put((String) name, encode(each, depth + 1)));
    return fields.build();
  }

  private static boolean isName(@Nullable Object key) {
    return key instanceof String name
        && !name.isEmpty()
        && name.length() < 256
        && !name.startsWith(TAG)
        && isWellFormed(name);
  }

  private static Object pairs(List<?> keysAndValues) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      map.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }
    return map;
  }

  private static Attributes tagged(String tag, Value value) {
    return Attributes.builder(2).put(TAG, tag).put(VALUE, value).build();
  }

  private static Attributes named(String tag, Class<?> type, Value value) {
    return tagged(tag, value).with(CLASS, new Value.Text(type.getName()));
  }
}
