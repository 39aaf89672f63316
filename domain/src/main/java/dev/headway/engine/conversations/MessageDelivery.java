package dev.headway.engine.conversations;

import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.Posted;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.feed.ChangeSource;
import dev.headway.engine.feed.Delivery;
import dev.headway.engine.paging.ReadAhead;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Delivers changes of one conversation, and reads the messages that they need. */
record MessageDelivery<M>(
    Engine engine,
    CheckedCodec<M> codec,
    RecordKey key,
    String owner,
    boolean replayed,
    Delivery<ConversationChange<M>> delivery) {
  /** Delivers the posts with those numbers, from what the head carried or else from their items. */
  void posts(long first, long last, List<StoredMessage> carried) {
    ReadAhead<StoredMessage> items = new ReadAhead<>(sequence(), last);
    LongStream.rangeClosed(first, last)
        .forEach(
            number ->
                message(
                    number,
                    1,
                    false,
                    () ->
                        carried.stream()
                            .filter(message -> message.number() == number)
                            .findFirst()
                            .or(() -> items.get(number, engine.timing()::deadline))));
  }

  void edit(ChangeLog.Changed edit) {
    message(
        edit.number(),
        edit.revision(),
        edit.erases(),
        () -> sequence().one(edit.number(), engine.timing().deadline()));
  }

  /** Delivers the last edit of each message up to that number, and perhaps its post before that. */
  void stored(long last, boolean withPosts, Consumer<StoredMessage> onRead) {
    ReadAhead<StoredMessage> items = new ReadAhead<>(sequence(), last);
    for (long next = 1; next <= last; next = Math.max(next + 1, items.after(next))) {
      long number = next;
      delivery
          .attempt(() -> subject(number), () -> items.get(number, engine.timing()::deadline))
          .flatMap(found -> found)
          .ifPresent(
              message -> {
                onRead.accept(message);
                if (withPosts) {
                  message(number, 1, false, () -> Optional.of(message));
                }
                if (message.revision() > 1) {
                  message(
                      number,
                      message.revision(),
                      message.content() == null,
                      () -> Optional.of(message));
                }
              });
    }
  }

  void drop(Head.Range range) {
    delivery.deliver(
        () -> key + " drop of messages " + range.first() + " to " + range.last(),
        () ->
            change(
                ConversationChange.Kind.DROPPED,
                "drop " + range.first() + " " + range.last(),
                range,
                Optional.empty()));
  }

  /** Returns whether the table has the conversation as deleted or erased. */
  boolean isDeleted() {
    return delivery
        .attempt(
            key::toString,
            () ->
                new Summary(engine.head(key, engine.timing().deadline()).state()).status()
                    == Summary.Status.DELETED)
        .orElse(true);
  }

  /** Delivers what has happened to the whole conversation. */
  void whole(ConversationChange.Kind kind) {
    delivery.deliver(
        key::toString, () -> change(kind, kind.name(), new Head.Range(0, 0), Optional.empty()));
  }

  private void message(
      long number, long revision, boolean erases, Supplier<Optional<StoredMessage>> read) {
    delivery.deliver(
        () -> subject(number),
        () -> {
          Optional<StoredMessage> message =
              read.get().flatMap(stored -> sequence().whole(stored, engine.timing().deadline()));

          return change(
              revision == 1
                  ? ConversationChange.Kind.POSTED
                  : erases ? ConversationChange.Kind.ERASED : ConversationChange.Kind.EDITED,
              number + " " + revision,
              new Head.Range(number, number),
              message.map(stored -> MessageContent.view(codec, stored, false)));
        });
  }

  private Optional<ConversationChange<M>> change(
      ConversationChange.Kind kind, String event, Head.Range numbers, Optional<Posted<M>> message) {
    return Optional.of(
        new ConversationChange<>(
            ChangeSource.changeId(key, event),
            kind,
            key.id(),
            owner,
            numbers.first(),
            numbers.last(),
            message,
            replayed));
  }

  private MessageSequence sequence() {
    return new MessageSequence(engine, key, deadline -> engine.head(key, deadline));
  }

  private String subject(long number) {
    return key + " message " + number;
  }
}
