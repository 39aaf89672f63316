package dev.headway.springai;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApiAndItsFramework() {
    Dependencies.check(
        "dev.headway.springai", "org.springframework.ai..", "org.springframework.util");
  }
}
