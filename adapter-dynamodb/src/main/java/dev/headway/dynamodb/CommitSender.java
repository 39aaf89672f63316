package dev.headway.dynamodb;

import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.MessageWrite;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.Summary;
import dev.headway.port.TimeBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ReturnValuesOnConditionCheckFailure;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** Sends commits: one head alone as a conditional write, anything more as a transaction. */
record CommitSender(Table table) {
  CommitResult send(List<Commit> commits, TimeBudget budget) {
    Commit first = commits.get(0);
    Summary believed = new Summary(first.base().state());
    for (int write = 1; ; write++) {
      Expression update = table.updates.of(first);
      if (first.activity() != null) {
        table.summaries.advance(update, first.key(), believed, write > 1, first.activity());
      }
      CommitResult result = send(commits, update, budget);
      if (first.activity() == null
          || write == SummaryItems.ACTIVITY_WRITES
          || !(result instanceof CommitResult.Conflict conflict)
          || conflict.resent()) {
        return result;
      }
      Map<RecordKey, Head> current;
      try {
        current =
            conflict.current().isEmpty()
                ? Map.of(first.key(), table.head(first.key(), budget))
                : conflict.current();
      } catch (StoreUnavailableException e) {
        // To throw would say that the commit did not land, which a conflict leaves open.
        return conflict;
      }
      Head head = current.get(first.key());
      if (current.size() > 1 || head == null || !head.token().equals(first.base().token())) {
        return new CommitResult.Conflict(current, false);
      }
      believed = new Summary(head.state());
    }
  }

  private CommitResult send(List<Commit> commits, Expression firstUpdate, TimeBudget budget) {
    Commit first = commits.get(0);
    try {
      if (commits.size() == 1 && first.entries().isEmpty() && first.messages().isEmpty()) {
        table.billing.note(
            HeadUpdates.replaces(first)
                ? table.client.putItem(
                    put ->
                        put.tableName(table.name)
                            .item(wholeHead(first, firstUpdate))
                            .conditionExpression(firstUpdate.condition())
                            .expressionAttributeNames(firstUpdate.names())
                            .expressionAttributeValues(firstUpdate.values())
                            .returnConsumedCapacity(table.billing.detail())
                            .returnValuesOnConditionCheckFailure(
                                ReturnValuesOnConditionCheckFailure.ALL_OLD)
                            .overrideConfiguration(Table.once(budget.next())))
                : table.client.updateItem(table.update(first.key(), firstUpdate, budget).build()));
      } else {
        // The SDK gives each call a new token. The condition, not the token, makes a resend safe.
        table.billing.note(
            table.client.transactWriteItems(
                request ->
                    request
                        .transactItems(actions(commits, firstUpdate))
                        .returnConsumedCapacity(table.billing.detail())
                        .overrideConfiguration(Table.once(budget.next()))));
      }
      return new CommitResult.Committed();
    } catch (SdkException e) {
      return failed(first.key(), e, () -> oldHeads(commits, e));
    }
  }

  /**
   * Returns what an error says of a conditional write, or throws if it will not pass.
   *
   * @param oldHeads reads those that came with a failed condition
   */
  CommitResult failed(RecordKey key, SdkException error, Supplier<Map<RecordKey, Head>> oldHeads) {
    Failure failure = table.failure(error);
    if (failure.kind() == Failure.Kind.CONDITION) {
      return new CommitResult.Conflict(
          failure.resent() ? Map.of() : oldHeads.get(), failure.resent());
    }
    if (failure.kind() == Failure.Kind.UNKNOWN || failure.resent()) {
      return new CommitResult.Unknown(failure.unavailable());
    }
    if (failure.kind() == Failure.Kind.PASSING) {
      return new CommitResult.TryAgain(failure.unavailable());
    }
    throw failure.permanent(key);
  }

  /**
   * The heads come first and the messages next, so that a cancellation's reasons line up with them.
   */
  private List<TransactWriteItem> actions(List<Commit> commits, Expression firstUpdate) {
    List<TransactWriteItem> actions = new ArrayList<>();
    commits.forEach(
        commit ->
            actions.add(
                headAction(commit, actions.isEmpty() ? firstUpdate : table.updates.of(commit))));
    for (MessageWrite write : commits.get(0).messages()) {
      Expression condition =
          new Expression()
              .whenNoItemOrEqual(
                  table.layout.partitionKey(), Attribute.REVISION, Item.number(write.replaces()));
      actions.add(
          TransactWriteItem.builder()
              .put(
                  put ->
                      put.tableName(table.name)
                          .item(table.entries.write(write.message()))
                          .conditionExpression(condition.condition())
                          .expressionAttributeNames(condition.names())
                          .expressionAttributeValues(condition.values()))
              .build());
    }
    for (Commit commit : commits) {
      for (Entry entry : commit.entries()) {
        actions.add(
            TransactWriteItem.builder()
                .put(put -> put.tableName(table.name).item(table.entries.write(entry)))
                .build());
      }
    }
    return actions;
  }

  private TransactWriteItem headAction(Commit commit, Expression expression) {
    Map<String, AttributeValue> key = table.keys.head(commit.key());
    TransactWriteItem.Builder action = TransactWriteItem.builder();
    if (HeadUpdates.replaces(commit)) {
      action.put(
          put ->
              put.tableName(table.name)
                  .item(wholeHead(commit, expression))
                  .conditionExpression(expression.condition())
                  .expressionAttributeNames(expression.names())
                  .expressionAttributeValues(expression.values())
                  .returnValuesOnConditionCheckFailure(
                      ReturnValuesOnConditionCheckFailure.ALL_OLD));
    } else if (commit.writes()) {
      action.update(
          update ->
              update
                  .tableName(table.name)
                  .key(key)
                  .updateExpression(expression.update())
                  .conditionExpression(expression.condition())
                  .expressionAttributeNames(expression.names())
                  .expressionAttributeValues(expression.values())
                  .returnValuesOnConditionCheckFailure(
                      ReturnValuesOnConditionCheckFailure.ALL_OLD));
    } else {
      action.conditionCheck(
          check ->
              check
                  .tableName(table.name)
                  .key(key)
                  .conditionExpression(expression.condition())
                  .expressionAttributeNames(expression.names())
                  .expressionAttributeValues(expression.values())
                  .returnValuesOnConditionCheckFailure(
                      ReturnValuesOnConditionCheckFailure.ALL_OLD));
    }
    return action.build();
  }

  private Map<String, AttributeValue> wholeHead(Commit commit, Expression expression) {
    Map<String, AttributeValue> item = expression.item();
    item.putAll(table.keys.head(commit.key()));
    return item;
  }

  /** No old item can mean no head, or a server that gives none; the library then reads. */
  private Map<RecordKey, Head> oldHeads(List<Commit> commits, SdkException error) {
    List<Map<String, AttributeValue>> items;
    if (error instanceof TransactionCanceledException cancelled) {
      checkMessagePlaces(commits, cancelled.cancellationReasons());
      items = cancelled.cancellationReasons().stream().map(CancellationReason::item).toList();
    } else {
      items = List.of(((ConditionalCheckFailedException) error).item());
    }
    Map<RecordKey, Head> old = new HashMap<>();
    for (int i = 0; i < Math.min(commits.size(), items.size()); i++) {
      if (!items.get(i).isEmpty()) {
        old.put(commits.get(i).key(), table.heads.read(commits.get(i).key(), items.get(i)));
      }
    }
    return old;
  }

  /** Throws if the heads were as expected and yet a new message's key is taken. */
  private static void checkMessagePlaces(List<Commit> commits, List<CancellationReason> reasons) {
    List<MessageWrite> messages = commits.get(0).messages();
    boolean headsHeld =
        reasons.stream().limit(commits.size()).allMatch(reason -> "None".equals(reason.code()));
    for (int i = 0;
        headsHeld && i < Math.min(messages.size(), reasons.size() - commits.size());
        i++) {
      if (messages.get(i).replaces() == 0
          && "ConditionalCheckFailed".equals(reasons.get(commits.size() + i).code())) {
        throw MessagePuts.placeIsTaken(messages.get(i).message());
      }
    }
  }
}
