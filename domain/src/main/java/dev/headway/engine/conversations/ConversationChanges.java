package dev.headway.engine.conversations;

import dev.headway.conversations.ConversationChange;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.feed.ChangeSource;
import dev.headway.engine.feed.Delivery;
import dev.headway.engine.feed.Replayed;
import dev.headway.engine.listing.HeadAssembler;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Head;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.port.ScannedItem;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import java.util.List;
import java.util.Optional;

/**
 * The changes of conversations: the messages and revisions that each commit names on its head (rule
 * 25).
 */
record ConversationChanges<M>(ScanPlan<ScannedItem.OfHead> plan, CheckedCodec<M> codec)
    implements ChangeSource<ConversationChange<M>, ScannedItem.OfHead> {
  ConversationChanges(Engine engine, CheckedCodec<M> codec) {
    this(
        HeadAssembler.plan(engine, RecordKey.Kind.CONVERSATION, RecordKey.CONVERSATION_TYPE),
        codec);
  }

  @Override
  public void decode(
      ItemChange change, Replayed replayed, Delivery<ConversationChange<M>> delivery) {
    if (!(change instanceof ItemChange.OfHead write)
        || write.after().latest()
            <= Math.max(write.before().latest(), replayed.through(write.key()))) {
      return;
    }
    Summary before = new Summary(write.before().state());
    Summary after = new Summary(write.after().state());
    if (isErased(write.after())) {
      if (!isErased(write.before())) {
        new MessageDelivery<>(plan.engine(), codec, write.key(), before.owner(), false, delivery)
            .whole(ConversationChange.Kind.CONVERSATION_ERASED);
      }
      return;
    }
    MessageDelivery<M> out =
        new MessageDelivery<>(plan.engine(), codec, write.key(), after.owner(), false, delivery);
    // A replay shows no message of a deleted conversation, so none may follow it.
    if (!replayed.isUnsure(write.key()) || !out.isDeleted()) {
      messages(write, replayed, out);
    }
    if (after.status() == Summary.Status.DELETED && before.status() != Summary.Status.DELETED) {
      out.whole(ConversationChange.Kind.CONVERSATION_DELETED);
    }
  }

  @Override
  public void replay(
      ScannedItem.OfHead found,
      Replayed replayed,
      ReadRate rate,
      Delivery<ConversationChange<M>> delivery) {
    Head head = found.head();
    Summary summary = new Summary(head.state());
    MessageDelivery<M> out =
        new MessageDelivery<>(
            plan.engine(),
            codec,
            found.key(),
            isErased(head) ? "" : summary.owner(),
            true,
            delivery);
    if (isErased(head)) {
      out.whole(ConversationChange.Kind.CONVERSATION_ERASED);
    } else if (summary.status() == Summary.Status.DELETED) {
      out.whole(ConversationChange.Kind.CONVERSATION_DELETED);
    } else {
      rate.count(1, 2);
      out.stored(
          summary.messages(),
          true,
          message ->
              rate.count(
                  1, (Sizes.item(message) + Manifest.largeBytes(message)) / Sizes.READ_UNIT_BYTES));
      summary.dropped().ranges().forEach(out::drop);
    }
    Optional.ofNullable(head.newest()).ifPresent(replayed::note);
  }

  private static void messages(ItemChange.OfHead write, Replayed replayed, MessageDelivery<?> out) {
    Summary before = new Summary(write.before().state());
    Summary after = new Summary(write.after().state());
    // Behind a replay, only the table says that a message has not been erased since.
    out.posts(
        before.highestNumber() + 1,
        after.highestNumber(),
        replayed.mayBeAhead() ? List.of() : write.after().carriedMessages());
    if (ChangeLog.isKept(after, write.after().latest())) {
      ChangeLog.of(after, write.after().latest()).changes().stream()
          .filter(each -> each.commit() > write.before().latest() && !each.drops())
          .forEach(out::edit);
    } else {
      // Release 0.1.0 does not name what its commit has changed.
      out.stored(after.messages(), false, message -> {});
    }
    after.dropped().ranges().stream()
        .filter(range -> !before.dropped().ranges().contains(range))
        .forEach(out::drop);
  }

  private static boolean isErased(Head head) {
    return head.newest() != null && head.newest().life() == StoredVersion.Life.ERASED;
  }
}
