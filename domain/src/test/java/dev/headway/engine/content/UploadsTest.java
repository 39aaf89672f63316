package dev.headway.engine.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.PutPartCall;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.engine.Rig;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.port.RecordKey;
import dev.headway.records.WriteOptions;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Large posts whose callers do not stay to the end. */
class UploadsTest extends Rig {
  private static final String LARGE = "x".repeat(450_000);
  private static final RecordKey CHAT = RecordKey.conversation("c1");

  private Inbox<String> inbox;

  @BeforeEach
  void start() {
    inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "");
    settle();
  }

  @Test
  void aFutureThatItsHolderEndsKeepsThePartsOfItsWrite() {
    inbox
        .postAsync("c1", LARGE, WriteOptions.defaults())
        .completeExceptionally(new TimeoutException());
    sleep(2000);

    assertThat(inbox.message("c1", 1).flatMap(Posted::message).map(String::length))
        .contains(LARGE.length());
  }

  @Test
  void anUploadInAnOutageEndsByItsDeadlineAndIsRemovedAfterwards() {
    always(
        PutPartCall.class,
        call -> {
          call.proceed();
          throw down;
        });
    always(DeleteCall.class, throwing(down));

    assertThatThrownBy(() -> inbox.post("c1", LARGE, within(500)))
        .isInstanceOf(DeadlineExceededException.class);

    assertThat(millis()).isLessThan(520);
    heal();
    headway.flush();
    assertThat(memory.conversations().nextUpload(CHAT, "", ANY)).isEmpty();
  }
}
