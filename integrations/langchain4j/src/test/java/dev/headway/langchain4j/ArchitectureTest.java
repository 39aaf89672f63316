package dev.headway.langchain4j;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApiAndItsFramework() {
    Dependencies.check("dev.headway.langchain4j", "dev.langchain4j..");
  }
}
