package dev.headway.chatmemory;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The title and the preview that the inbox shows of a memory. */
record Labels<M>(Framework<M> framework, UnaryOperator<String> titles) {
  /** At most 60 characters as a reader sees them. */
  private static final Pattern START = Pattern.compile("\\X{0,60}");

  /** At four bytes each, these fit a title. */
  private static final int MAX_CODE_POINTS = 250;

  /** System prompts and tool results are not for the user's eyes. */
  String preview(M message) {
    Framework.Role role = framework.role(message);
    return role == Framework.Role.USER || role == Framework.Role.ASSISTANT
        ? framework.text(message)
        : "";
  }

  /** Returns the title that these messages give; empty if none is a user's with text. */
  String title(List<M> messages) {
    return messages.stream()
        .filter(message -> framework.role(message) == Framework.Role.USER)
        .map(framework::text)
        .filter(text -> !text.isBlank())
        .findFirst()
        .map(titles)
        .map(Labels::shortened)
        .orElse("");
  }

  private static String shortened(String text) {
    String line =
        text.strip()
            .codePoints()
            .limit(MAX_CODE_POINTS)
            .filter(point -> Character.getType(point) != Character.SURROGATE)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString()
            .replaceAll("\\s+", " ");
    Matcher start = START.matcher(line);
    return start.lookingAt() ? start.group().strip() : "";
  }
}
