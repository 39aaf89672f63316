package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import java.net.URI;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Each method needs its own SDK on the class path, so the build runs them one by one. */
class SdkVersionCheck {
  @Test
  void thisIsTheOldestSupportedSdk() {
    assertThat(SdkVersion.running()).contains(SdkVersion.OLDEST);
  }

  @Test
  void anOlderSdkIsRefusedWhenTheStorageIsMade() {
    try (Clients clients = new Clients(URI.create("http://127.0.0.1:1"))) {
      DynamoDbClient client = clients.open(Faults.loseRequest(), 1);

      assertThatThrownBy(() -> DynamoDbStorage.of(client, "orders"))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll(SdkVersion.running().orElseThrow(), "needs 2.31.0 or later");
    }
  }
}
