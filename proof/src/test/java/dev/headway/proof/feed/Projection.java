package dev.headway.proof.feed;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.Posted;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.feed.FeedChange;
import dev.headway.records.Records;
import dev.headway.records.VersionChange;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.timelines.ReportChange;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * A copy of the source that is made of changes alone, in another table. It counts the changes, so
 * one that is applied twice shows.
 */
record Projection(Records<Projection.Copy> copies) {
  /**
   * What is known of one record, timeline or conversation.
   *
   * @param values a record's balance, each report, or each message by its number
   */
  record Copy(long changes, Map<String, String> values) {}

  Projection(Headway headway) {
    this(headway.records("COPY", Copy.class));
  }

  static Projection open(Clients clients) {
    return new Projection(
        Headway.on(DynamoDbStorage.of(clients.open(Link.clear(), 8), "projection").ensureTable()));
  }

  void apply(String type, VersionChange<Wallet> change) {
    apply(
        type + "#" + change.version().id(),
        change,
        values ->
            values.compute(
                "balance",
                (name, before) ->
                    change.after().map(wallet -> "" + wallet.balance()).orElse(null)));
  }

  void apply(ReportChange<String> change) {
    apply(
        "DEVICE#" + change.id(),
        change,
        values -> values.compute(change.reportId(), (id, before) -> change.state().orElse(null)));
  }

  void apply(ConversationChange<String> change) {
    apply(
        "CONVERSATION#" + change.conversationId(),
        change,
        values -> {
          switch (change.kind()) {
            case POSTED, EDITED, ERASED ->
                values.compute(
                    "" + change.number(),
                    (number, before) -> change.message().map(Projection::describe).orElse(null));
            case DROPPED ->
                LongStream.rangeClosed(change.number(), change.lastNumber())
                    .forEach(number -> values.remove("" + number));
            case CONVERSATION_DELETED, CONVERSATION_ERASED -> values.clear();
          }
        });
  }

  /** A checkpoint is no change, so the text of an unfinished message does not count. */
  static String describe(Posted<String> message) {
    return message.revision()
        + " "
        + (message.finished()
            ? message.message().map(text -> "#" + text.hashCode()).orElse("erased")
            : "unfinished");
  }

  private void apply(String id, FeedChange change, Consumer<Map<String, String>> edit) {
    copies.createOrUpdate(
        id,
        before -> {
          Map<String, String> values = new HashMap<>(before.map(Copy::values).orElse(Map.of()));
          edit.accept(values);
          return new Copy(before.map(Copy::changes).orElse(0L) + 1, values);
        },
        WriteOptions.requestId(change.changeId()));
  }
}
