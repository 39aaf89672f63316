package dev.headway.chatmemory;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApi() {
    Dependencies.check("dev.headway.chatmemory");
  }
}
