package dev.headway.cli;

import dev.headway.jackson.HeadwayModule;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON of the command line, which escapes the control characters that JSON itself lets through.
 */
final class Json {
  private static final char DELETE = 0x7F;

  static final JsonMapper MAPPER =
      JsonMapper.builder(JsonFactory.builder().characterEscapes(new Escapes()).build())
          .addModule(new HeadwayModule())
          .build();

  private Json() {}

  /** Returns the writer of the lines of a type. */
  static ObjectWriter of(String type) {
    return MAPPER.writer().withAttribute(HeadwayModule.TYPE, type);
  }

  static String text(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  private static final class Escapes extends CharacterEscapes {
    private final int[] ascii = standardAsciiEscapesForJSON();

    Escapes() {
      ascii[DELETE] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return ascii;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return Terminal.isControl(character)
          ? new SerializedString(Terminal.escape(character))
          : null;
    }
  }
}
