package dev.headway.cli;

import dev.headway.conversations.ConversationChange;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.FeedChange;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Replay;
import dev.headway.feed.Subscription;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.ObjectWriter;

/** {@code tail}. */
@Command(
    name = "tail",
    description =
        "Writes a type's changes as JSON Lines, from now on. It keeps no place, and writes nothing to the table.")
final class TailCommand extends Verb {

  @Option(
      names = "--from-start",
      description = "Begins at the oldest change in the stream, which keeps 24 hours.")
  boolean fromStart;

  @Option(names = "--replay", description = "Begins with all that the table holds.")
  boolean replay;

  @Option(
      names = "--until-idle",
      description = "Ends once it has caught up, and finds no further change for about a second.")
  boolean untilIdle;

  private volatile boolean skipped;

  @Override
  boolean needsStream() {
    return true;
  }

  @Override
  int run(OpenTable table) {
    Exit.check(!fromStart || !replay, "give --from-start or --replay, not both");
    FollowOptions options =
        replay
            ? FollowOptions.defaults()
                .withReplay(
                    phase ->
                        terminal()
                            .say(
                                phase == Replay.BEGINS
                                    ? "Replaying the table."
                                    : "The replay has ended."))
            : fromStart ? FollowOptions.defaults() : FollowOptions.defaults().fromNow();
    Subscription subscription = subscription(table).onFailure(this::decide);
    try (Follower follower = table.headway.tail(subscription, options)) {
      if (!untilIdle) {
        terminal().say("Following " + subject().type() + ". Press Ctrl-C to end.");
      }
      watch(follower);
    }
    return skipped ? Exit.FINDINGS : Exit.DONE;
  }

  private FeedFailure.Action decide(FeedFailure failure) {
    if (!(failure.cause() instanceof DamagedDataException)) {
      return FeedFailure.Action.STOP;
    }
    skipped = true;
    terminal().say("Left out: " + failure.cause().getMessage());
    return FeedFailure.Action.SKIP;
  }

  /**
   * A follower waits out any outage. A script that waits for this gets an error instead, and a
   * person a line.
   */
  private void watch(Follower follower) {
    for (boolean failing = false, idle = false; !(idle && untilIdle); ) {
      try {
        follower.awaitIdle(flags().connection.timeout().plusSeconds(1));
        idle = true;
        failing = false;
      } catch (DeadlineExceededException late) {
        if (failing && late.getCause() instanceof HeadwayException cause) {
          if (untilIdle) {
            throw cause;
          }
          terminal().say("Still trying: " + cause.getMessage());
        }
        failing = late.getCause() != null;
      }
    }
  }

  /** Without a kind, a name stands for both its records and its timelines. */
  private Subscription subscription(OpenTable table) {
    ObjectWriter json = Json.of(subject().type());
    ChangeHandler<FeedChange> write =
        change -> {
          if (!(change instanceof ConversationChange<?> chat)
              || subject().owner == null
              || chat.owner().equals(subject().owner)) {
            terminal().line(json.writeValueAsBytes(change));
            terminal().flush();
          }
        };
    return switch (subject().kind()) {
      case RECORD ->
          subject().kind == null
              ? table.records().onChange(write).and(table.timelines().onChange(write))
              : table.records().onChange(write);
      case TIMELINE -> table.timelines().onChange(write);
      case CONVERSATION -> table.conversations().onChange(write);
    };
  }
}
