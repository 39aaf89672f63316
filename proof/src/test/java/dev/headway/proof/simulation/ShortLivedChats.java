package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.conversations.Inbox;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Storage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;

/** An owner whose conversations are kept for seconds, and who erases them all now and then. */
final class ShortLivedChats {
  static final List<String> KINDS = List.of("chat", "chat", "expire", "leave");
  static final Duration KEPT = Duration.ofSeconds(3);

  private final List<String> ids = new CopyOnWriteArrayList<>();

  void define(Operation operation, RandomGenerator random) {
    String earlier = ids.isEmpty() ? "none" : ids.get(random.nextInt(ids.size()));
    int end = random.nextInt(4);
    operation.call =
        (node, attempt) -> {
          try {
            switch (operation.kind) {
              case "chat" -> chat(node.shortLived, operation.token, end);
              case "expire" ->
                  node.shortLived
                      .mend(earlier)
                      .forEach(finding -> node.tally.count("mended " + finding.problem()));
              default -> node.shortLived.eraseAll();
            }
          } catch (NotFoundException erasedOrIdle) {
            attempt.told = Operation.Told.REFUSED;
          }
        };
  }

  /**
   * However far the erases got, one more leaves only tombstones. A late item of an instance that
   * died is for mend.
   */
  void check(Node calm, Storage storage) {
    calm.shortLived.eraseAll();
    for (String id : ids) {
      RecordKey key = RecordKey.conversation(id);
      Head head = storage.versions().head(key, Duration.ofMinutes(1));
      assertThat(head.live()).isEmpty();
      assertThat(head.toString()).doesNotContain("secret");
      if (!storage
          .conversations()
          .messages(key, 1, 9, 9, Duration.ofMinutes(1))
          .items()
          .isEmpty()) {
        assertThat(calm.shortLived.mend(id)).singleElement().matches(Finding::mended);
        calm.tally.count("an item that came after its erase");
      }
    }
  }

  private void chat(Inbox<String> inbox, String id, int end) {
    ids.add(id);
    inbox.start(id, "secret");
    inbox.post(id, "secret");
    if (end == 0) {
      inbox.delete(id);
    } else if (end == 1) {
      inbox.archive(id);
    }
  }
}
