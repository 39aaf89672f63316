package dev.headway.lambda;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApiAndItsFramework() {
    Dependencies.check(
        "dev.headway.lambda",
        "dev.headway.dynamodb",
        "dev.headway.port",
        "com.amazonaws.services.lambda..",
        "software.amazon.awssdk..");
  }
}
