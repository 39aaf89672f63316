package dev.headway.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApi() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.headway.engine..", "dev.headway.internal..")
        .check(new ClassFileImporter().importPackages("dev.headway.cli"));
  }
}
