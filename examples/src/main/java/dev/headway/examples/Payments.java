package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.feed.FeedFailure;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Payments that are passed on to a queue, and summed up for each payee. */
final class Payments {
  record Payment(String payee, long cents) {}

  record Total(long cents) {}

  /** A message broker. */
  interface Queue {
    void send(String group, String duplicateId, String body) throws IOException;
  }

  private Payments() {}

  static void run(Headway headway, Consumer<String> out) {
    Records<Payment> payments = headway.records("PAYMENT", Payment.class);
    Records<Total> totals = headway.records("TOTAL", Total.class);
    payments.create("p1", new Payment("ann", 500));
    payments.update("p1", payment -> new Payment("ann", 700));
    payments.create("p2", new Payment("ann", 50));
    Queue queue = (group, duplicateId, body) -> out.accept("payments: " + group + " " + body);

    Subscription both = publishing(payments, queue).and(summing(payments, totals));
    try (Follower follower = headway.follow("payments", both)) {
      follower.awaitIdle(Duration.ofSeconds(30));
    }
    out.accept("payments: Ann has " + totals.get("ann").orElseThrow().state().cents());

    long count = payments.all(ScanOptions.defaults()).inParallel(4).stream().count();
    out.accept("payments: " + count + " in all");
  }

  static Subscription publishing(Records<Payment> payments, Queue queue) {
    return payments.onChange(
        change -> {
          String body =
              change.version().status() + " " + change.after().map(Payment::cents).orElse(0L);
          queue.send(change.version().id(), change.changeId(), body);
        });
  }

  static Subscription summing(Records<Payment> payments, Records<Total> totals) {
    return payments.onChange(
        change -> {
          change
              .before()
              .ifPresent(old -> add(totals, old.payee(), -old.cents(), change.changeId() + "-"));
          change
              .after()
              .ifPresent(now -> add(totals, now.payee(), now.cents(), change.changeId() + "+"));
        });
  }

  static void add(Records<Total> totals, String payee, long cents, String requestId) {
    totals.createOrUpdate(
        payee,
        total -> new Total(total.map(Total::cents).orElse(0L) + cents),
        WriteOptions.requestId(requestId));
  }

  static Subscription skipping(Subscription subscription) {
    return subscription.onFailure(
        failure -> failure.attempts() < 10 ? FeedFailure.Action.RETRY : FeedFailure.Action.SKIP);
  }

  static Follower rebuilding(Headway headway, Subscription subscription, Consumer<String> log) {
    FollowOptions options =
        FollowOptions.defaults().withReplay(phase -> log.accept("replay " + phase));
    return headway.follow("search", skipping(subscription), options);
  }
}
