package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CheckpointCall;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import dev.headway.engine.Rig;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StreamEndedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The timing of a stream's checkpoints. */
class StreamTest extends Rig {
  private Inbox<String> inbox;
  private MessageStream<String> reply;

  @BeforeEach
  void start() {
    inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "");
    settle();
    reply = inbox.stream("c1", text -> text.endsWith("?") ? null : text);
  }

  @Test
  void sixHundredTokensInTenSecondsTakeAboutThreeCheckpointsASecond() {
    for (int token = 0; token < 600; token++) {
      reply.append("word");
      scheduler.sleep(10_000 * MS / 600);
    }
    reply.finish();
    sleep(1000);

    assertThat(requests(CheckpointCall.class))
        .hasSize(33)
        .startsWith("checkpoint@310", "checkpoint@610");
    assertThat(requests()).hasSize(37);
  }

  @Test
  void aPauseWritesNothingAndTheNextTokenIsWrittenAtOnce() {
    reply.append("a");
    sleep(2000);
    reply.append("b");
    sleep(2000);
    reply.close();

    assertThat(requests(CheckpointCall.class)).containsExactly("checkpoint@310", "checkpoint@2010");
    assertThatThrownBy(() -> reply.append("c"))
        .isInstanceOf(StreamEndedException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void theCheckpointsOfALongMessageAreSpacedOutAndEndWithWhatAnItemHolds() {
    reply.append("x".repeat(200 * 1024));
    sleep(400);
    reply.append("x");
    sleep(3000);
    reply.append("x".repeat(200 * 1024));
    sleep(5000);

    assertThat(requests(CheckpointCall.class)).containsExactly("checkpoint@310", "checkpoint@2310");
    assertThatThrownBy(reply::flush).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> reply.append("x".repeat(4_000_000)))
        .isInstanceOf(InvalidInputException.class);
    assertThat(reply.finish().message().map(String::length)).contains(400 * 1024 + 1);
  }

  @Test
  void closingStoresATextThatNoCheckpointHolds() {
    reply.append("x".repeat(450_000));

    reply.close();

    assertThat(
            inbox
                .message("c1", 1)
                .filter(posted -> !posted.finished())
                .flatMap(Posted::message)
                .map(String::length))
        .contains(450_000);
  }

  @Test
  void anOutageOrAFailingFunctionDelaysNoTokenAndLosesNone() {
    always(CheckpointCall.class, throwing(down));
    reply.append("a");
    sleep(20_000);
    heal();
    reply.append("?");
    sleep(1000);
    assertThatThrownBy(reply::finish).isInstanceOf(FunctionFailedException.class);

    reply.append("b");
    sleep(1000);

    assertThat(inbox.message("c1", 1).flatMap(Posted::message)).contains("a?b");
  }

  @Test
  void aDropIsNoticedByTheNextCheckpoint() {
    sleep(100);
    other.conversations(String.class).of("ann").clear("c1");
    reply.append("a");
    sleep(400);

    assertThatThrownBy(() -> reply.append("b"))
        .isInstanceOf(StreamEndedException.class)
        .hasMessageContaining("dropped");
  }

  @Test
  void aPollerStopsFollowingAStreamThatBrokeOffAnHourAgo() {
    String cursor = inbox.messages("c1").poll(null).cursor();
    now = NOON.plusSeconds(3600);
    String later = inbox.messages("c1").poll(cursor).cursor();
    settle();

    assertThat(inbox.messages("c1").poll(later).messages()).isEmpty();
    assertThat(requests()).containsExactly("heads@0");
  }
}
