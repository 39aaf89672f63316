package dev.headway.contract;

import dev.headway.port.Storage;
import org.junit.jupiter.api.Nested;

/**
 * Everything that a {@link Storage} must do. Extend this class in a test source set and implement
 * {@link #newStorage()}.
 */
public abstract class StorageContract {
  /** Creates the suite. */
  protected StorageContract() {}

  /**
   * Returns storage that holds no data. It is called once for each test, and {@link
   * Storage#prepare} straight after.
   */
  protected abstract Storage newStorage();

  /**
   * Returns whether the storage can write several items atomically. If not, each test that needs it
   * checks that the storage refuses clearly.
   */
  protected boolean hasTransactions() {
    return true;
  }

  /**
   * Returns storage from {@link #newStorage()} with its {@linkplain Storage#changes stream} asked
   * for. If it has none, the tests of the change feed check that a follower is refused clearly.
   */
  protected Storage withStream(Storage storage) {
    return storage;
  }

  @Nested
  class Feeds extends FeedContract {
    Feeds() {
      super(StorageContract.this);
    }
  }

  @Nested
  class MessageFeeds extends MessageFeedContract {
    MessageFeeds() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Listings extends ListingContract {
    Listings() {
      super(StorageContract.this);
    }
  }

  @Nested
  class TypeChanges extends TypeChangeContract {
    TypeChanges() {
      super(StorageContract.this);
    }
  }

  @Nested
  class VersionStoreDuties extends VersionStoreContract {
    VersionStoreDuties() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Writing extends RecordsContract {
    Writing() {
      super(StorageContract.this);
    }
  }

  @Nested
  class States extends StateContract {
    States() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Histories extends HistoryContract {
    Histories() {
      super(StorageContract.this);
    }
  }

  @Nested
  class RequestIds extends RequestIdContract {
    RequestIds() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Combining extends CombiningContract {
    Combining() {
      super(StorageContract.this);
    }
  }

  @Nested
  class UnknownOutcomes extends UnknownOutcomeContract {
    UnknownOutcomes() {
      super(StorageContract.this);
    }
  }

  @Nested
  class ConversationIndexDuties extends ConversationIndexContract {
    ConversationIndexDuties() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Timelines extends TimelineContract {
    Timelines() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Indexes extends IndexContract {
    Indexes() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Inboxes extends InboxContract {
    Inboxes() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Posting extends MessageContract {
    Posting() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Documents extends ArtifactContract {
    Documents() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Questions extends QuestionContract {
    Questions() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Transfers extends TransferContract {
    Transfers() {
      super(StorageContract.this);
    }
  }

  @Nested
  class EndOfLife extends EndOfLifeContract {
    EndOfLife() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Audits extends AuditContract {
    Audits() {
      super(StorageContract.this);
    }
  }

  @Nested
  class RequestKinds extends RequestKindContract {
    RequestKinds() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Backups extends BackupContract {
    Backups() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Clocks extends ClockContract {
    Clocks() {
      super(StorageContract.this);
    }
  }

  @Nested
  class RequiredIndexes extends RequiredIndexContract {
    RequiredIndexes() {
      super(StorageContract.this);
    }
  }

  @Nested
  class CurrentStates extends CurrentStateContract {
    CurrentStates() {
      super(StorageContract.this);
    }
  }

  @Nested
  class JournalStoreDuties extends JournalStoreContract {
    JournalStoreDuties() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Adds extends AddContract {
    Adds() {
      super(StorageContract.this);
    }
  }

  @Nested
  class AddOutcomes extends AddOutcomeContract {
    AddOutcomes() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Counters extends CounterContract {
    Counters() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Scales extends ScaleContract {
    Scales() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Posts extends PostContract {
    Posts() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Streams extends StreamContract {
    Streams() {
      super(StorageContract.this);
    }
  }

  @Nested
  class Drops extends DropContract {
    Drops() {
      super(StorageContract.this);
    }
  }

  @Nested
  class LargeContent extends LargeContentContract {
    LargeContent() {
      super(StorageContract.this);
    }
  }

  @Nested
  class ChatRetention extends ChatRetentionContract {
    ChatRetention() {
      super(StorageContract.this);
    }
  }
}
