package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads states that are written as in <code>{name: ann, tags: [1, true, null]}</code>. */
final class Literals {
  private static final Pattern TOKEN = Pattern.compile("[{}\\[\\]]|[^{}\\[\\],:\\s]+");

  private Literals() {}

  static Attributes state(String literal) {
    Iterator<String> tokens = TOKEN.matcher(literal).results().map(MatchResult::group).iterator();
    return (Attributes) value(tokens.next(), tokens);
  }

  private static Value value(String token, Iterator<String> rest) {
    return switch (token) {
      case "{" -> fields(rest);
      case "[" -> elements(rest);
      case "null" -> Value.Null.INSTANCE;
      case "true", "false" -> new Value.Bool(token.equals("true"));
      default ->
          token.matches("-?[0-9.]+") ? new Value.Num(new BigDecimal(token)) : new Value.Text(token);
    };
  }

  private static Attributes fields(Iterator<String> tokens) {
    Attributes fields = Attributes.EMPTY;
    for (String name = tokens.next(); !name.equals("}"); name = tokens.next()) {
      fields = fields.with(name, value(tokens.next(), tokens));
    }
    return fields;
  }

  private static Value elements(Iterator<String> tokens) {
    List<Value> elements = new ArrayList<>();
    for (String token = tokens.next(); !token.equals("]"); token = tokens.next()) {
      elements.add(value(token, tokens));
    }
    return new Value.ListOf(elements);
  }
}
