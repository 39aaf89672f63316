package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.InShardCall;
import dev.headway.contract.PortCall.ListCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.errors.CallAbortedException;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ListedConversation;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An erase returns only when the lists, which lag, no longer show what it has erased. */
class LaggingListsTest extends ChatRig {
  private static final long LAG = 4000;

  @Test
  void theEraseOfAMessageWaitsForItsPreview() {
    post("secret");
    lag(Summary.Status.ACTIVE);

    inbox.eraseMessage("c1", 1);

    assertWaited();
  }

  @Test
  void itDoesNotWaitForThePreviewOfAnotherMessageOrConversation() {
    inbox.start("c2", "");
    inbox.post("c2", "first of another");
    post("secret", "later");
    lag(Summary.Status.ACTIVE);

    inbox.eraseMessage("c1", 1);

    assertThat(millis()).isLessThan(LAG);
  }

  @Test
  void theEraseOfAConversationWaitsForTheArchiveToo() {
    inbox.archive("c1");
    lag(Summary.Status.ARCHIVED);

    inbox.erase("c1");

    assertWaited();
  }

  @Test
  void theEraseOfAnOwnerWaitsUntilTheListsAreEmptyAndCountsEachOnce() {
    lag(Summary.Status.ACTIVE);

    assertThat(inbox.eraseAll()).isEqualTo(1);
    assertWaited();
  }

  static Stream<Consumer<Inbox<String>>> erases() {
    return Stream.of(
        inbox -> inbox.eraseMessage("c1", 1), inbox -> inbox.erase("c1"), Inbox::eraseAll);
  }

  @ParameterizedTest
  @MethodSource("erases")
  void everyEraseWaitsForTheListOverAllOwners(Consumer<Inbox<String>> erase) {
    Inbox<String> listed =
        headway
            .conversations(String.class, ConversationOptions.<String>defaults().withAdminList(1))
            .of("ann");
    listed.post("c1", "secret");
    List<ListedConversation> old =
        List.of(new ListedConversation(CHAT, "", Attributes.EMPTY, summary()));
    always(InShardCall.class, call -> millis() < LAG ? old : call.proceed());
    settle();

    erase.accept(listed);

    assertWaited();
  }

  @Test
  void withoutThatListItIsNotAsked() {
    inbox.erase("c1");

    assertThat(requests(InShardCall.class)).isEmpty();
  }

  @Test
  void theEraseOfAnOwnerFindsConversationsThatKeepAppearing() {
    inbox.start("c2", "");
    inbox.start("c3", "");
    settle();
    // Each is listed only once the one before is off every list.
    always(
        ListCall.class,
        call ->
            new Slice<>(
                call.proceed().items().stream()
                    .filter(hit -> millis() >= (hit.key().id().charAt(1) - '1') * 700L)
                    .toList(),
                null));

    assertThat(inbox.eraseAll()).isEqualTo(3);
    assertThat(elsewhere.recent().stream()).isEmpty();
  }

  @Test
  void theEraseOfAnOwnerSparesAnotherOwnersConversationThatAListShows() {
    conversations.of("bob").start("his", "");
    ConversationGroup his = new ConversationGroup.OfOwner("bob", Summary.Status.ACTIVE);
    once(ListCall.class, call -> memory.conversations().list(his, null, 10, ANY));

    assertThat(inbox.eraseAll()).isEqualTo(1);
    assertThat(conversations.of("bob").get("his")).isPresent();
  }

  @Test
  void theEraseOfAnOwnerIsRefusedInsideAFunctionAndOnAClosedInstance() {
    assertThatThrownBy(() -> wallets.createOrUpdate("w1", absent -> Wallet.of(inbox.eraseAll())))
        .hasMessageContaining("eraseAll: called from inside a function");
    headway.close();
    assertThatThrownBy(inbox::eraseAll).isInstanceOf(CallAbortedException.class);
  }

  /** Makes one of Ann's lists stay as it is now for a while. */
  private void lag(Summary.Status status) {
    ConversationGroup group = new ConversationGroup.OfOwner("ann", status);
    Slice<ListedConversation, Attributes> old = memory.conversations().list(group, null, 10, ANY);
    always(
        ListCall.class,
        call -> millis() < LAG && call.args().group().equals(group) ? old : call.proceed());
    settle();
  }

  private void assertWaited() {
    assertThat(millis()).isBetween(LAG, LAG + 3000);
  }
}
