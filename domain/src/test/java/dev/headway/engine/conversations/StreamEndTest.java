package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CheckpointCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.conversations.MessageStream;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.errors.StreamEndedException;
import dev.headway.events.Event;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a stream ends, and what it does about checkpoints that are slow or fail. */
class StreamEndTest extends ChatRig {
  private MessageStream<String> reply;

  @BeforeEach
  void startStream() {
    reply = inbox.stream("c1", text -> text);
    settle();
  }

  @Test
  void aFinishedStreamRefusesEveryWriteWithoutARequest() {
    reply.append("a");
    assertThat(reply.finishWith("whole").message()).contains("whole");
    startListing();

    for (Runnable write : List.<Runnable>of(reply::flush, reply::finish, () -> reply.append("b"))) {
      assertThatThrownBy(write::run)
          .isInstanceOf(StreamEndedException.class)
          .hasMessageContaining("it is finished");
    }
    sleep(1000);
    assertThat(requests(CheckpointCall.class, HeadsCall.class, MessagesCall.class)).isEmpty();
  }

  @Test
  void aStreamSaysWhetherOthersHaveErasedOrFinishedItsMessage() {
    MessageStream<String> second = inbox.stream("c1", text -> text);
    elsewhere.eraseMessage("c1", 1);
    elsewhere.edit("c1", 2, text -> "edited");

    assertThatThrownBy(reply::flush).hasMessageContaining("it is erased");
    assertThatThrownBy(second::flush).hasMessageContaining("it is finished");
  }

  @Test
  void aClosedInstanceTakesNoToken() {
    headway.close();

    assertThatThrownBy(() -> reply.append("a")).isInstanceOf(CallAbortedException.class);
  }

  @Test
  void aTokenThatComesDuringACheckpointGetsTheNextOne() {
    before(CheckpointCall.class, () -> reply.append("b"));

    reply.append("a");
    sleep(1000);

    assertThat(texts()).containsExactly("ab");
    assertThat(requests(CheckpointCall.class)).hasSize(2);
  }

  @Test
  void aCheckpointThatIsRefusedIsReportedAndNotTriedAgainUntilTheStreamCloses() {
    always(CheckpointCall.class, throwing(new StoreRejectedException("denied", null)));

    reply.append("a");
    sleep(2000);
    assertThat(heard(Event.Retried.class)).hasSize(1);

    reply.close();
    assertThat(heard(Event.Retried.class)).hasSize(2);
  }

  @Test
  void theTextMayReachTheLimitAndNotPassIt() {
    reply.append("x".repeat(Sizes.MAX_CONTENT_BYTES));

    assertThatThrownBy(() -> reply.append("é"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("would have " + (Sizes.MAX_CONTENT_BYTES + 2) + " bytes");
  }
}
