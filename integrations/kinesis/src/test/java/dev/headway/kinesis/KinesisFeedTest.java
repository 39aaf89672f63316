package dev.headway.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.feed.Subscription;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;

/** The real library, whose start takes over a minute. It is part of the long pass. */
@Tag("long")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class KinesisFeedTest extends KinesisFixture {
  @Test
  void aWorkerDeliversInOrderAndTheNextGoesOnFromItsPlace() throws InterruptedException {
    try (DynamoDbAsyncClient leases = clients.aim(DynamoDbAsyncClient.builder()).build()) {
      for (int versions : List.of(20, 40)) {
        write(20);
        Subscription subscription = failingAtTheSecond(2);
        KinesisFeed worker = KinesisFeed.start("fleet", storage, subscription, streams, leases);
        for (int waited = 0; waited < 3000 && seen.size() < versions; waited++) {
          Thread.sleep(100);
        }
        worker.close();
        worker.awaitEnd();

        assertThat(seen).isEqualTo(LongStream.rangeClosed(1, versions).boxed().toList());
      }
    }
  }
}
