package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual against the code that it speaks of. */
class ManualTest {
  private static final Path ROOT = Path.of("..");

  @Test
  void everyJavaSnippetIsInTheExamplesOrATest() throws IOException {
    String examples =
        squeezed(
            read(ROOT.resolve("examples/src"), ".java")
                + read(ROOT.resolve("integrations"), ".java"));

    // A blank line may stand for code that a snippet leaves out.
    assertThat(
            found("(?s)```java\n(.*?)```", manual())
                .flatMap(snippet -> Stream.of(snippet.split("\n\n", -1))))
        .hasSizeGreaterThan(10)
        .allMatch(part -> examples.contains(squeezed(part)));
  }

  @Test
  void everyTestThatItNamesExists() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (String module :
        List.of(
            "domain",
            "contract-tests",
            "adapter-inmemory",
            "adapter-dynamodb",
            "proof",
            "integrations/spring-ai",
            "integrations/lambda",
            "integrations/kinesis",
            "cli")) {
      sources.append(read(ROOT.resolve(module + "/src"), ".java"));
    }

    assertThat(found("`(\\w+(?:Test|Contract))`", manual()))
        .isNotEmpty()
        .allMatch(name -> sources.indexOf("class " + name) >= 0);
  }

  private static String manual() throws IOException {
    return Files.readString(ROOT.resolve("README.md")) + read(ROOT.resolve("docs"), ".md");
  }

  private static Stream<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s", "");
  }

  private static String read(Path folder, String suffix) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(suffix)).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }
}
