package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which unfinished messages a poller follows, and polls that do not fit. */
class PollTest extends ChatRig {
  private String cursor;

  @Test
  void onlyTheEightNewestStreamsAreFollowed() {
    List<MessageStream<String>> streams =
        Stream.generate(() -> inbox.stream("c1", text -> text)).limit(10).toList();
    poll();

    streams.forEach(PollTest::grow);

    assertThat(poll().messages())
        .map(Posted::number)
        .containsExactly(3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L);
  }

  @Test
  void aStreamThatBeganOverAnHourAgoIsFollowedOnlyIfItHasBeenTakenOver() {
    MessageStream<String> old = inbox.stream("c1", text -> text);
    inbox.stream("c1", text -> text, WriteOptions.requestId("r1")).close();
    now = NOON.plus(Duration.ofHours(2));
    MessageStream<String> taken = inbox.stream("c1", text -> text, WriteOptions.requestId("r1"));
    poll();

    grow(old);
    grow(taken);

    assertThat(poll().messages()).map(Posted::number).containsExactly(2L);
  }

  @Test
  void aStreamThatIsDroppedLeavesNothingInTheCursor() {
    inbox.stream("c1", text -> text).close();
    poll();
    inbox.clear("c1");

    assertThat(poll().keepThrough()).isZero();
    assertThat(cursor).isEqualTo(inbox.messages("c1").poll(null).cursor());
  }

  @Test
  void editsThatDoNotFitOnePollComeWithTheNext() {
    post("a", "b", "c", "d");
    poll();
    String large = "x".repeat(3_000_000);
    LongStream.of(1, 2, 3).forEach(number -> inbox.edit("c1", number, text -> large));

    MessageChanges<String> first = poll();
    assertThat(first.messages()).map(Posted::number).containsExactly(1L, 2L);
    assertThat(first.keepThrough()).isEqualTo(2);
    assertThat(first.more()).isTrue();
    assertThat(poll().messages()).map(Posted::number).containsExactly(3L, 4L);
  }

  private MessageChanges<String> poll() {
    MessageChanges<String> changes = inbox.messages("c1").poll(cursor);
    cursor = changes.cursor();
    return changes;
  }

  private static void grow(MessageStream<String> stream) {
    stream.append("more");
    stream.flush();
  }
}
