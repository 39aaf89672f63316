package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.conversations.Messages;
import dev.headway.conversations.NewMessages;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which messages a head carries, and which come in a transaction. */
class CarriedMessagesTest extends ChatRig {
  @ParameterizedTest
  @CsvSource({
    "0,1,10,true",
    "0,1,2000,true",
    "0,1,3000,false",
    "8000,1,7000,true",
    "8000,1,12000,false",
    "0,50,400,true",
    "0,90,400,false"
  })
  void aPostIsCarriedIfThatCostsNoMoreThanATransactionAndFitsTheHead(
      int attributeBytes, int messages, int bytesEach, boolean carried) {
    inbox.change(
        "c1", attributes -> Attributes.builder(1).put("a", "x".repeat(attributeBytes)).build());
    settle();

    inbox.postAll("c1", NewMessages.of(Collections.nCopies(messages, "x".repeat(bytesEach))));

    assertThat(store.head(CHAT, ANY).carriedMessages()).hasSize(carried ? messages : 0);
  }

  @Test
  void theNextStepTakesAnExpiredMessageOffTheHeadThoughItHasNoItem() {
    refuseItems();
    keptForADay().post("c1", "secret");

    now = NOON.plus(Duration.ofDays(1)).minusSeconds(1);
    inbox.rename("c1", "before");
    assertThat(store.head(CHAT, ANY).carriedMessages()).hasSize(1);
    assertThat(preview()).isEqualTo("secret");

    now = now.plusSeconds(1);
    inbox.rename("c1", "after");
    assertThat(store.head(CHAT, ANY).toString()).doesNotContain("secret");
  }

  @Test
  void theStepsOfOneCommitShareOneReceiptOrItsFirstMessage() {
    burst(2, i -> meanwhile(() -> inbox.rename("c1", "title " + i)));
    burst(
        2, i -> meanwhile(i == 0 ? () -> inbox.rename("c1", "Trip") : () -> inbox.post("c1", "a")));
    headway.flush();

    assertThat(commitSizes()).containsExactly(2, 2);
    assertThat(store.versions(CHAT, 1, 9, 9, ANY).items())
        .map(StoredVersion::number)
        .containsExactly(1L, 2L);
  }

  @Test
  void aPostAfterAReadNeedsNoReadAndCarriesOnlyItself() {
    Headway third = builder(memory).build();
    Stream.of("a", "b")
        .forEach(text -> third.conversations(String.class).of("ann").post("c1", text));
    third.flush();
    assertThat(texts()).containsExactly("a", "b");
    startListing();

    inbox.post("c1", "c");

    assertThat(methods(HeadsCall.class, CommitCall.class)).containsExactly("commit");
    assertThat(store.head(CHAT, ANY).carriedMessages())
        .map(StoredMessage::number)
        .containsExactly(3L);
  }

  @Test
  void aPostAfterAReadStillCarriesAMessageWhoseItemWasNotSeen() {
    post("a");
    refuseItems();
    post("b");
    reopen(builder -> builder);
    inbox = headway.conversations(String.class).of("ann");
    assertThat(texts()).containsExactly("a", "b");

    inbox.post("c1", "c");

    assertThat(texts()).containsExactly("a", "b", "c");
  }

  @Test
  void anItemIsNotShownAtARevisionThatTheHeadHasOutdated() {
    post("a", "b");
    List<StoredMessage> old = messageItems();
    elsewhere.edit("c1", 1, text -> "edited");
    once(MessagesCall.class, call -> new Slice<>(old, null));

    assertThat(texts()).containsExactly("edited", "b");
  }

  @Test
  void aSnapshotsMessagesRestOnItsHeadOnlyForASecond() {
    post("a");
    Messages<String> messages = inbox.snapshot("c1").orElseThrow().messages();
    elsewhere.delete("c1");

    sleep(999);
    assertThat(messages.stream()).hasSize(1);
    sleep(1);
    assertThatThrownBy(() -> messages.page(1)).isInstanceOf(NotFoundException.class);
  }
}
