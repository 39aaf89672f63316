package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.conversations.Artifacts;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.CommitResult;
import dev.headway.records.Fate;
import org.junit.jupiter.api.Test;

/** Only the owner who made a write can settle its ticket. */
class InboxTicketsTest extends ChatRig {
  @Test
  void theTicketOfAnArtifactsWriteSettlesWithItsVersion() {
    Artifacts<String> documents = inbox.artifacts("c1", String.class);
    documents.put("a", "first");
    always(
        CommitCall.class,
        call -> {
          call.proceed();
          return new CommitResult.Unknown(down);
        });

    String ticket = ticketOf(() -> documents.put("a", "second"));

    assertThat(elsewhere.settle(ticket)).isEqualTo(new Fate.Applied<>(2L));
    assertThatThrownBy(() -> conversations.of("bob").settle(ticket))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void theTicketOfAStartIsItsOwnersThoughThereIsNoHead() {
    always(CommitCall.class, call -> new CommitResult.Unknown(down));

    String ticket = ticketOf(() -> inbox.start("c2", ""));

    assertThatThrownBy(() -> conversations.of("bob").settle(ticket))
        .isInstanceOf(NotFoundException.class);
    assertThat(elsewhere.settle(ticket)).isEqualTo(new Fate.NotApplied<>());
  }

  private String ticketOf(Runnable write) {
    OutcomeUnknownException unknown =
        catchThrowableOfType(OutcomeUnknownException.class, write::run);
    heal();
    return unknown.ticket();
  }
}
