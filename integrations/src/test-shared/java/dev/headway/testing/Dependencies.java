package dev.headway.testing;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;

/** The rule for what an integration may use. */
public final class Dependencies {
  private static final List<String> ALLOWED =
      List.of(
          "java..",
          "javax.crypto..",
          "org.jspecify..",
          "dev.headway",
          "dev.headway.chatmemory",
          "dev.headway.checks",
          "dev.headway.codec",
          "dev.headway.conversations",
          "dev.headway.errors",
          "dev.headway.feed",
          "dev.headway.timelines",
          "dev.headway.paging",
          "dev.headway.records",
          "dev.headway.state");

  private Dependencies() {}

  /** Checks that a package uses only the JDK, Headway's exported API and those packages. */
  public static void check(String module, String... framework) {
    String[] allowed =
        Stream.of(ALLOWED, List.of(module), List.of(framework))
            .flatMap(List::stream)
            .toArray(String[]::new);
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(module));
  }
}
