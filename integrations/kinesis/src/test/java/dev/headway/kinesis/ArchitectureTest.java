package dev.headway.kinesis;

import dev.headway.testing.Dependencies;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void itUsesOnlyTheExportedApiAndItsFramework() {
    Dependencies.check(
        "dev.headway.kinesis",
        "dev.headway.dynamodb",
        "dev.headway.port",
        "com.amazonaws.services.dynamodbv2.streamsadapter..",
        "software.amazon..");
  }
}
