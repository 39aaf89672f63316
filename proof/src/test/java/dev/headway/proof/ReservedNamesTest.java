package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.inmemory.InMemoryStorage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** A state that passes in memory passes on a table with the default layout. */
class ReservedNamesTest {
  /** Refuses every request. */
  private static final class NoClient implements DynamoDbClient {
    @Override
    public String serviceName() {
      return SERVICE_NAME;
    }

    @Override
    public void close() {}
  }

  @ParameterizedTest
  @CsvSource({
    "PK,true",
    "SK,true",
    "Latest,true",
    "GSI1PK,true",
    "GSI1SK,true",
    "hw_ttl,true",
    "hw_commit,true",
    "pk,false",
    "GSI1,false",
    "GSI2PK,false",
    "hw,false",
    "title,false",
    "lastActivity,false"
  })
  void bothAdaptersReserveTheSameNames(String name, boolean reserved) {
    assertThat(InMemoryStorage.create().versions().reserves(name)).isEqualTo(reserved);
    assertThat(DynamoDbStorage.of(new NoClient(), "unused").versions().reserves(name))
        .isEqualTo(reserved);
  }
}
