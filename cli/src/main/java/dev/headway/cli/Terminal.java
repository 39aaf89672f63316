package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Locale;

/**
 * The standard streams, in UTF-8. Data goes to the output and all else to the error stream, and no
 * control character goes raw.
 */
final class Terminal {
  private static final int BUFFER_BYTES = 1 << 16;

  private final InputStream in;
  private final OutputStream out;
  private final PrintWriter err;
  private final boolean interactive;
  private boolean statusIsShown;

  Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive) {
    this.in = in;
    this.out = new BufferedOutputStream(out, BUFFER_BYTES);
    this.err = new PrintWriter(err, true, UTF_8);
    this.interactive = interactive;
  }

  /**
   * Returns whether a character could move the cursor, start an escape sequence, or reorder the
   * text around it.
   */
  static boolean isControl(int character) {
    return Character.isISOControl(character)
        || character == 0x061C
        || character == 0x200E
        || character == 0x200F
        || (character >= 0x2028 && character <= 0x202E)
        || (character >= 0x2066 && character <= 0x2069);
  }

  static String escape(int character) {
    return "\\u%04X".formatted(character);
  }

  /** Returns text with such characters spelled out. */
  static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    text.chars()
        .forEach(
            character ->
                shown.append(
                    isControl(character) ? escape(character) : String.valueOf((char) character)));
    return shown.toString();
  }

  boolean isInteractive() {
    return interactive;
  }

  PrintWriter helpWriter() {
    return new PrintWriter(out, true, UTF_8);
  }

  /** Writes a line of text as data. */
  void line(String text) {
    line(visible(text).getBytes(UTF_8));
  }

  /** Writes a line of data that has no control character. */
  synchronized void line(byte[] text) {
    try {
      out.write(text);
      out.write('\n');
    } catch (IOException e) {
      throw ended(e);
    }
  }

  synchronized void flush() {
    clearStatus();
    try {
      out.flush();
    } catch (IOException e) {
      throw ended(e);
    }
  }

  /** Writes a line that is no data. */
  synchronized void say(String text) {
    clearStatus();
    err.println(visible(text));
  }

  /** Shows a line of progress, in place of the last if someone is watching. */
  synchronized void status(String text) {
    if (!interactive) {
      say(text);
      return;
    }
    err.print('\r' + visible(text));
    err.flush();
    statusIsShown = true;
  }

  /** Returns the answer to a question; empty if the input has ended. */
  String ask(String question) {
    err.print(visible(question) + " ");
    err.flush();
    try {
      String answer =
          new BufferedReader(new InputStreamReader(in, Charset.defaultCharset())).readLine();
      if (answer == null || !interactive) {
        err.println();
      }
      return answer == null ? "" : answer.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void clearStatus() {
    if (statusIsShown) {
      err.print("\r\033[K");
      err.flush();
      statusIsShown = false;
    }
  }

  /** Java tells a reader that has gone from a full disk only by the message. */
  private static Exit ended(IOException error) {
    return String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")
        ? new Exit(Exit.DONE, "the pipe is closed")
        : new Exit(Exit.FAILED, "the output could not be written: " + error.getMessage());
  }
}
