package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.errors.LayoutMismatchException;
import org.junit.jupiter.api.Test;

/** The list over all owners, where instances declare other numbers of shards. */
class AdminListTest extends ChatRig {
  @Test
  void anInstanceThatDeclaresOtherShardsThanTheLastRepairIsRefusedUntilTheyAreRepairedAgain() {
    withShards(other, 2).repairIndexes(ScanOptions.defaults());
    reopen(builder -> builder);
    Conversations<String> four = withShards(headway, 4);

    assertThatThrownBy(four::all)
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("has 2 shards, and this instance declares 4");
    withShards(other, 4).repairIndexes(ScanOptions.defaults());
    assertThat(four.all().stream()).map(Conversation::id).containsExactly("c1");
  }

  @Test
  void aRepairByAnInstanceThatDoesNotDeclareTheListLeavesItsShards() {
    withShards(other, 2).repairIndexes(ScanOptions.defaults());

    conversations.repairIndexes(ScanOptions.defaults());

    assertThat(withShards(builder(memory).build(), 2).all().stream()).hasSize(1);
  }

  private static Conversations<String> withShards(Headway instance, int shards) {
    return instance.conversations(
        String.class, ConversationOptions.<String>defaults().withAdminList(shards));
  }
}
