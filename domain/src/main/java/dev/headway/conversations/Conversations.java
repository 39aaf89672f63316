package dev.headway.conversations;

import dev.headway.checks.IndexUpkeep;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.errors.InvalidInputException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.paging.Listing;

/**
 * Everyone's conversations. Applications work through one owner's {@link Inbox}.
 *
 * <p>The index checks find a last activity that its index key does not match or that lies further
 * ahead than the options' skew, and conversations that the list over all owners lacks or that
 * release 0.1.0 has deleted.
 *
 * @param <M> the messages' type
 */
public interface Conversations<M> extends IndexUpkeep {
  /** Returns the handle of one owner: any text of 1 to 1,024 bytes. */
  Inbox<M> of(String owner);

  /**
   * Returns every owner's conversations, archived ones too, most recently active first.
   *
   * @throws InvalidInputException unless the options have {@link ConversationOptions#withAdminList}
   */
  Listing<Conversation> all();

  /**
   * Returns a subscription to the changes of every owner's messages. Nothing is read until it is
   * followed.
   */
  Subscription onChange(ChangeHandler<? super ConversationChange<M>> handler);

  /** Checks every conversation as {@link #mend} does, and changes nothing. */
  ScanReport audit(ScanOptions options);

  /**
   * Like {@link Inbox#mend}, for every conversation, by a scan of the whole table. Under retention,
   * run it regularly.
   */
  ScanReport mend(ScanOptions options);
}
