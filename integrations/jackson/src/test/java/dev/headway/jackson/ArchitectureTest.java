package dev.headway.jackson;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApiAndItsFramework() {
    Dependencies.check("dev.headway.jackson", "tools.jackson..");
  }
}
