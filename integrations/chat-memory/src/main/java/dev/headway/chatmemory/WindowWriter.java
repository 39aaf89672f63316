package dev.headway.chatmemory;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.LastMessageMismatchException;
import dev.headway.conversations.NewMessages;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.records.Fate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The writes of one conversation's messages and mark. Each is applied once, or throws. */
record WindowWriter<M>(Framework<M> framework, Inbox<M> inbox, String id) {
  /** Stops a post whose window has been replaced. */
  private static final class MarkChanged extends RuntimeException {}

  /**
   * Posts messages and marks the window that they lead to.
   *
   * @return the new window; empty, with nothing written, if {@code before} is out of date
   */
  Optional<Window<M>> addIfUnchanged(Window<M> before, List<M> messages, List<Numbered<M>> after) {
    Function<Long, WindowMark> mark =
        last -> WindowMark.of(framework, after, last, before.mark().replaced(), before.checked());
    AttributeChange change =
        WindowMark.ATTRIBUTE.changeWithLast(
            (stored, last) -> {
              if (!stored.equals(before.mark().text())) {
                throw new MarkChanged();
              }
              return mark.apply(last).text();
            });
    try {
      long last = post(NewMessages.of(messages).expectingLast(before.last()), change);
      List<Numbered<M>> posted = after.stream().map(each -> each.posted(last)).toList();
      return Optional.of(
          new Window<>(id, before.titled(), last, before.checked(), mark.apply(last), posted));
    } catch (LastMessageMismatchException e) {
      return Optional.empty();
    } catch (FunctionFailedException e) {
      if (e.getCause() instanceof MarkChanged) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Posts messages and leaves the mark, so that readers add them. Returns the last one's number.
   */
  long append(List<M> messages) {
    return post(NewMessages.of(messages));
  }

  /** Posts messages, if there are any, and marks a window whatever was there. */
  void replace(List<M> messages, List<Numbered<M>> window, long checked) {
    AttributeChange change =
        WindowMark.ATTRIBUTE.changeWithLast(
            (stored, last) -> WindowMark.of(framework, window, last, last, checked).text());
    if (messages.isEmpty()) {
      run(() -> inbox.change(id, change));
    } else {
      post(NewMessages.of(messages), change);
    }
  }

  void clear() {
    run(() -> inbox.clear(id, WindowMark.ATTRIBUTE.set(WindowMark.EMPTY.text())));
  }

  /** Reads first, so as to keep a title that the application has set meanwhile. */
  void titleIfUntitled(String title) {
    if (inbox.get(id).filter(conversation -> conversation.title().isEmpty()).isPresent()) {
      run(() -> inbox.rename(id, title));
    }
  }

  private long post(NewMessages<M> messages, AttributeChange... changes) {
    Supplier<Long> first = () -> inbox.postAll(id, messages, changes).get(0).number();
    return settled(first) + messages.messages().size() - 1;
  }

  private void run(Runnable write) {
    settled(
        () -> {
          write.run();
          return 0L;
        });
  }

  /** The frameworks know nothing of tickets, so a write whose reply was lost is settled here. */
  private long settled(Supplier<Long> write) {
    try {
      return write.get();
    } catch (OutcomeUnknownException unknown) {
      Fate<Long> fate;
      try {
        fate = inbox.settle(unknown.ticket());
      } catch (HeadwayException stillUnknown) {
        unknown.addSuppressed(stillUnknown);
        throw unknown;
      }
      return fate instanceof Fate.Applied<Long> applied ? applied.result() : write.get();
    }
  }
}
