package dev.headway.proof.feed;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationChange;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.records.Records;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.ShardedStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/**
 * Follows the source into the projection, through splits, empty replies, expired iterators and
 * throttling. It prints each change before it applies it, and ends once it is idle after its input
 * has ended. Arguments: the two endpoints, and a seed.
 */
final class ConsumerProcess {
  private static final int RECORDS_IN_A_GENERATION = 150;

  private ConsumerProcess() {}

  public static void main(String[] args) throws IOException {
    Random random = new Random(Long.parseLong(args[2]));
    Clients clients = new Clients(URI.create(args[0]));
    Link faults =
        Faults.refuse("ExpiredIteratorException")
            .onlyIf(request -> request.operation().equals("GetRecords") && random.nextInt(15) == 0)
            .then(
                Faults.refuse("LimitExceededException").onlyIf(request -> random.nextInt(15) == 0));
    DynamoDbStreamsClient streams =
        new ShardedStream(
            clients.streams(Link.clear()),
            clients.streams(faults),
            RECORDS_IN_A_GENERATION,
            () -> random.nextInt(5) == 0);
    Source source =
        Source.on(
            Headway.on(
                DynamoDbStorage.of(clients.open(Link.clear(), 8), Source.TABLE)
                    .withStream(streams)));
    Projection projection = Projection.open(new Clients(URI.create(args[1])));
    Subscription all =
        versions("WALLET", source.wallets(), projection)
            .and(versions("BRIEF", source.brief(), projection))
            .and(
                source
                    .devices()
                    .onChange(
                        change -> {
                          System.out.println(
                              "DEVICE#"
                                  + change.reportId()
                                  + " "
                                  + (change.state().isPresent() ? 1 : 2));
                          projection.apply(change);
                        }))
            .and(
                source
                    .conversations()
                    .onChange(
                        change -> {
                          if (change.kind() == ConversationChange.Kind.POSTED) {
                            System.out.println(
                                "CONVERSATION#" + change.conversationId() + " " + change.number());
                          }
                          projection.apply(change);
                        }));
    Follower follower =
        source
            .headway()
            .follow("projection", all, FollowOptions.defaults().withLease(Duration.ofSeconds(3)));
    System.in.transferTo(OutputStream.nullOutputStream());
    follower.awaitIdle(Duration.ofMinutes(30));
    System.exit(0);
  }

  private static Subscription versions(
      String type, Records<Wallet> records, Projection projection) {
    return records.onChange(
        change -> {
          System.out.println(type + "#" + change.version().id() + " " + change.version().number());
          projection.apply(type, change);
        });
  }
}
