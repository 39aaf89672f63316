package dev.headway.dynamodb;

import dev.headway.errors.HeadwayException;
import dev.headway.internal.scalars.Numbers;
import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import dev.headway.port.JournalStore;
import dev.headway.port.RecordKey;
import dev.headway.port.TimeBudget;
import dev.headway.port.Trim;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValuesOnConditionCheckFailure;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** {@link JournalStore} on a table. Each method is one update of the head. */
record DynamoDbJournals(Table table) implements JournalStore {
  @Override
  public CommitResult add(Add add, Duration timeout) {
    UpdateItemRequest request =
        table
            .update(add.key(), change(condition(add), add), new TimeBudget(timeout))
            .returnValues(ReturnValue.ALL_NEW)
            .build();
    Map<String, AttributeValue> item;
    try {
      item = table.billing.note(table.client.updateItem(request)).attributes();
    } catch (SdkException e) {
      return new CommitSender(table)
          .failed(add.key(), e, () -> oldHead(add.key(), (ConditionalCheckFailedException) e));
    }
    try {
      return new CommitResult.Added(table.heads.read(add.key(), item));
    } catch (HeadwayException e) {
      // To throw would say that the add did not land.
      return new CommitResult.Unknown(e);
    }
  }

  /**
   * The last entry's place shows that no other trim has come between. Removing in descending order
   * suits every server.
   */
  @Override
  public boolean trim(Trim trim, Duration timeout) {
    int elements =
        trim.seen().journal().entries().stream()
            .limit(trim.count())
            .mapToInt(entry -> 1 + entry.markers().size())
            .sum();
    Expression update =
        new Expression().whenEqual(Attribute.COMMIT, Item.text(trim.seen().token().commitId()));
    String journal = update.name(Attribute.JOURNAL);
    update
        .when(
            journal
                + "["
                + (elements - 1)
                + "]="
                + update.value(JournalElements.binary(trim.last().addition())))
        .when("attribute_exists(" + journal + "[" + elements + "])")
        .set(Attribute.BASE_OWNER, Item.text(trim.last().addition().commitId()));
    for (int index = elements - 1; index >= 0; index--) {
      update.remove(Attribute.JOURNAL, index);
    }
    table.updates.rebase(update, trim.key(), trim.base());
    UpdateItemRequest request =
        table
            .update(trim.key(), update, new TimeBudget(timeout))
            .returnValuesOnConditionCheckFailure(ReturnValuesOnConditionCheckFailure.NONE)
            .build();
    return table.conditionally(trim.key(), () -> table.client.updateItem(request)).isEmpty();
  }

  @Override
  public Head fence(RecordKey key, long turn, Duration timeout) {
    return table.updateHead(
        key,
        HeadUpdates.inTurn(new Expression().whenAtMost(Attribute.FORMAT, HeadItems.FORMAT), turn)
            .set(Attribute.TURN, Item.number(turn + 1))
            .set(Attribute.OPEN_TURN, Item.number(turn + 1)),
        new TimeBudget(timeout));
  }

  @Override
  public Head markedClaim(RecordKey key, Duration timeout) {
    return table.updateHead(
        key,
        HeadUpdates.claim().setIfAbsent(Attribute.OPEN_TURN, Item.number(0)),
        new TimeBudget(timeout));
  }

  private static Expression condition(Add add) {
    Head.Token seen = add.seen().token();
    Expression condition =
        HeadUpdates.inTurn(
            new Expression().whenEqual(Attribute.COMMIT, Item.text(seen.commitId())), seen.turn());
    List<Journal.Applied> entries = add.seen().journal().entries();
    if (entries.isEmpty()) {
      condition.whenAbsent(Attribute.BASE_OWNER);
    } else {
      condition.when(
          "("
              + contains(
                  condition, JournalElements.binary(entries.get(entries.size() - 1).addition()))
              + " OR "
              + condition.name(Attribute.BASE_OWNER)
              + "="
              + condition.value(Item.text(seen.lastAdd()))
              + ")");
    }
    condition.whenAtMost(Attribute.LATEST, add.limit() - 1);
    JournalElements.of(add.addition())
        .forEach(element -> condition.when("NOT " + contains(condition, element)));
    add.ranges()
        .forEach(
            (name, range) -> condition.whenNumber(name, number(range.low()), number(range.high())));
    return condition;
  }

  private static Expression change(Expression update, Add add) {
    Addition addition = add.addition();
    Addition.totals(List.of(addition)).forEach((name, total) -> update.add(name, number(total)));
    update
        .add(Attribute.LATEST, Item.number(addition.parts().size()))
        .append(Attribute.JOURNAL, JournalElements.of(addition))
        .set(Attribute.LAST_ADD, Item.text(addition.commitId()));
    // With the commit id and the turn as seen, what the seen head has is still there.
    if (add.seen().token().lastAdd().isEmpty()) {
      update.set(Attribute.FORMAT, Item.number(2));
    }
    if (add.seen().journal().openTurn() != add.seen().token().turn()) {
      update.set(Attribute.OPEN_TURN, Item.number(add.seen().token().turn()));
    }
    return update;
  }

  private Map<RecordKey, Head> oldHead(RecordKey key, ConditionalCheckFailedException failed) {
    return failed.item().isEmpty() ? Map.of() : Map.of(key, table.heads.read(key, failed.item()));
  }

  private static String contains(Expression in, AttributeValue element) {
    return "contains(" + in.name(Attribute.JOURNAL) + "," + in.value(element) + ")";
  }

  private static AttributeValue number(BigDecimal number) {
    return AttributeValue.fromN(Numbers.normalise(number).toPlainString());
  }
}
