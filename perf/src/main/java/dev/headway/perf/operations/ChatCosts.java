package dev.headway.perf.operations;

import dev.headway.conversations.Artifacts;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageStream;
import dev.headway.perf.feeds.BareFeeds;
import dev.headway.perf.feeds.Feeds;
import dev.headway.perf.feeds.HeadwayFeeds;
import dev.headway.testbed.network.Meter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * What the work of an AI chat is billed, through Headway and by hand.
 *
 * @param run makes the ids unique
 * @param streamed how long a reply takes to arrive
 */
record ChatCosts(Meter meter, HeadwayFeeds feeds, BareFeeds bare, String run, Duration streamed) {
  private static final int TOKENS = 600;
  private static final String TOKEN = "word";
  private static final int CHECKPOINTS_BY_HAND = 50;
  private static final int ARTIFACTS = 5;
  private static final int VERSIONS = 10;
  private static final String DOCUMENT = "x".repeat(20_000);

  /** Returns two lines for each kind of work. */
  String measure() {
    String ours = run + "costs";
    String theirs = run + "by hand";
    Inbox<HeadwayFeeds.Message> inbox = feeds.of(run);
    feeds.start(run, ours);
    bare.start(run, theirs);
    StringBuilder lines = new StringBuilder();
    lines.append(
        compare("post of 200 bytes", () -> feeds.post(run, ours), () -> bare.post(run, theirs)));
    lines.append(
        compare("rename", () -> inbox.rename(ours, "Lisbon"), () -> bare.rename(theirs, "Lisbon")));
    lines.append(compare("streamed reply", () -> stream(inbox, ours), () -> streamByHand(theirs)));
    Artifacts<String> artifacts = inbox.artifacts(ours, String.class);
    for (int i = 0; i < ARTIFACTS * VERSIONS; i++) {
      artifacts.put("document " + i % ARTIFACTS, DOCUMENT);
      bare.putText(theirs, "ARTIFACT#" + i % ARTIFACTS, DOCUMENT);
    }
    lines.append(
        compare(
            "list of 5 artifacts",
            () -> artifacts.list().page(Feeds.PAGE),
            () -> bare.startingWith(theirs, "ARTIFACT#")));
    return lines.toString();
  }

  private void stream(Inbox<HeadwayFeeds.Message> inbox, String id) {
    try (MessageStream<HeadwayFeeds.Message> reply = inbox.stream(id, HeadwayFeeds.Message::new)) {
      long start = System.nanoTime();
      for (int token = 1; token <= TOKENS; token++) {
        LockSupport.parkNanos(start + streamed.toNanos() * token / TOKENS - System.nanoTime());
        reply.append(TOKEN);
      }
      reply.finish();
    }
  }

  private void streamByHand(String id) {
    bare.touch(run, id);
    for (int checkpoint = 0; checkpoint <= CHECKPOINTS_BY_HAND; checkpoint++) {
      bare.putText(id, "MESSAGE#reply", TOKEN.repeat(TOKENS * checkpoint / CHECKPOINTS_BY_HAND));
    }
  }

  private String compare(String work, Runnable headway, Runnable byHand) {
    return line(work, "headway", headway) + line("", "by hand", byHand);
  }

  private String line(String work, String way, Runnable doing) {
    feeds.flush();
    meter.reset();
    doing.run();
    feeds.flush();
    return String.format(
        Locale.ROOT,
        "%-22s %-8s %4d requests %4d write units %3d in the index %5d KB read%n",
        work,
        way,
        meter.requestCount(),
        meter.writeUnits(),
        meter.indexWriteUnits(),
        meter.replyBytes() / 1000);
  }
}
