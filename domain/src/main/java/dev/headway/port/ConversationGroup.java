package dev.headway.port;

/** The conversations that one list holds. */
public sealed interface ConversationGroup {
  /** Returns whether a conversation with that summary is in the list. */
  boolean contains(Summary summary);

  /** One owner's inbox, archive, or deleted conversations that are still to be erased. */
  record OfOwner(String owner, Summary.Status status) implements ConversationGroup {
    @Override
    public boolean contains(Summary summary) {
      return summary.isListed() && summary.owner().equals(owner) && summary.status() == status;
    }
  }

  /** One {@linkplain Summary#SHARD shard} of the list over all owners. */
  record OfShard(String shard) implements ConversationGroup {
    @Override
    public boolean contains(Summary summary) {
      return summary.status() != Summary.Status.DELETED
          && summary.text(Summary.SHARD).equals(shard);
    }
  }
}
