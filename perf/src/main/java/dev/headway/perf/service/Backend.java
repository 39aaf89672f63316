package dev.headway.perf.service;

import dev.headway.perf.contention.Ledger;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.contention.TableArena;
import dev.headway.perf.feeds.BareFeeds;
import dev.headway.perf.feeds.Feeds;
import dev.headway.perf.feeds.HeadwayFeeds;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.Retry;
import dev.headway.perf.wallets.Wallets;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One scenario behind the service: several instances of a contender, and the audit of what they
 * stored.
 */
final class Backend implements AutoCloseable {
  private static final int CONNECTIONS = 200;

  private final Scenario scenario;
  private final TableArena arena;
  private final String run = UUID.randomUUID().toString();
  private final List<Wallets> wallets = new ArrayList<>();
  private final List<Feeds> feeds = new ArrayList<>();
  private final @Nullable Ledger ledger;
  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong written = new AtomicLong();

  Backend(Scenario scenario, Contender contender, int instances, StoreFlags store) {
    this.scenario = scenario;
    this.arena =
        store.openTable(
            Contender.Settings.DEFAULTS, contender.needsTransactions(Contender.Settings.DEFAULTS));
    boolean ofWallets = scenario == Scenario.HOT_WALLET || scenario == Scenario.MANY_WALLETS;
    this.ledger = ofWallets ? new Ledger(arena, contender, scenario.keys()) : null;
    for (int i = 0; i < instances; i++) {
      if (ofWallets) {
        wallets.add(arena.open(contender, CONNECTIONS));
      } else {
        feeds.add(
            contender.isHeadway()
                ? new HeadwayFeeds(arena.storage(CONNECTIONS))
                : new BareFeeds(arena.connect(CONNECTIONS), arena.table(), Retry.TUNED));
      }
    }
    if (scenario == Scenario.CHAT) {
      IntStream.range(0, scenario.keys()).forEach(key -> feeds.get(0).start(run, run + key));
    }
    arena.meter().reset();
  }

  /**
   * Serves one call on any instance, as a load balancer would choose it. Returns whether it
   * succeeded.
   */
  boolean serve(int key) {
    long call = calls.incrementAndGet();
    int instance = ThreadLocalRandom.current().nextInt(wallets.size() + feeds.size());
    if (ledger != null) {
      return ledger.deposit(wallets.get(instance), key);
    }
    Feeds feed = feeds.get(instance);
    if (scenario == Scenario.DEVICES ? call % 5 == 0 : call % 2 == 0) {
      return (scenario == Scenario.DEVICES ? feed.latest(run + key) : feed.inbox(run)) >= 0;
    }
    if (scenario == Scenario.DEVICES) {
      feed.report(run + key, Instant.ofEpochSecond(call));
    } else {
      feed.post(run, run + key);
    }
    written.incrementAndGet();
    return true;
  }

  /**
   * Reads the table back, prints a line, and returns whether it holds exactly what was
   * acknowledged.
   */
  boolean audit(PrintWriter out) {
    wallets.forEach(Wallets::flush);
    feeds.forEach(Feeds::flush);
    long acknowledged = ledger != null ? ledger.acknowledged() : written.get();
    long wrong;
    if (ledger != null) {
      Ledger.Audit audit = ledger.audit(arena);
      wrong = audit.appliedTwice() + audit.lost() + audit.holes();
    } else {
      BareFeeds table = arena.direct();
      wrong =
          Math.abs(
              acknowledged
                  - IntStream.range(0, scenario.keys())
                      .mapToLong(
                          key ->
                              scenario == Scenario.CHAT
                                  ? table.countMessages(run + key)
                                  : table.countReports(run + key))
                      .sum());
    }
    out.printf(
        Locale.ROOT,
        "  %-13s %,7d writes, %.3f failed conditions each, %d lost, doubled or missing%n",
        scenario,
        acknowledged,
        arena.failedConditions() / (double) Math.max(1, acknowledged),
        wrong);
    return wrong == 0;
  }

  @Override
  public void close() {
    try (arena) {
      wallets.forEach(Wallets::close);
      feeds.forEach(Feeds::close);
    }
  }
}
