package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.proof.simulation.Deployment.Ledger;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A fleet of differing deployments under faults. Its table goes back to a backup while the
 * instances keep running, and clients then repeat the request ids that were lost.
 */
final class MixedWorld {
  static final String[] BRANCHES = {
    "a clock far off",
    "a restored table",
    "a lost request id applied anew",
    "an older type's write",
    "refused for an unknown field"
  };

  private static final int INSTANCES = 4;
  private static final int CLIENTS = 6;
  private static final List<String> IDS = List.of("a", "b");
  private static final String STOCK = "stock";
  private static final ScanOptions UNPACED =
      ScanOptions.defaults().withItemsPerSecond(1_000_000).withReadUnitsPerSecond(1_000_000);

  private record Deposit(String id, String token) {}

  private final Stage stage;
  private final SplittableRandom random;
  private final Tally tally;
  private final double faultRate;
  private final InstantSource storeTime;
  private final List<Deployment> fleet = new ArrayList<>();
  private final List<Deployment> all = new ArrayList<>();
  private volatile boolean restored;
  private final List<Deposit> made = new CopyOnWriteArrayList<>();

  /** The deposits that the table must hold. */
  private final Set<Deposit> acknowledged = ConcurrentHashMap.newKeySet();

  /** Those that it may hold. */
  private final Set<Deposit> mayHaveLanded = ConcurrentHashMap.newKeySet();

  MixedWorld(Stage stage, long seed, double faultRate, Tally tally) {
    this.stage = stage;
    this.random = new SplittableRandom(seed);
    this.tally = tally;
    this.faultRate = faultRate;
    long origin = stage.nanoTime();
    this.storeTime = () -> Node.START.plusNanos(stage.nanoTime() - origin);
  }

  /**
   * Runs about that many operations, and throws if anything is not as promised.
   *
   * @param slowRestore whether the restore takes as long as on AWS. The backup may then lack items
   *     that were on their way, and an instance may be cut off with more of them
   */
  void run(int count, boolean slowRestore) {
    Deployment calm = open(0);
    try {
      calm.headway.ensureTable();
      calm.books.create();
      calm.stock.create(STOCK, 0L);
      Stream.generate(() -> open(faultRate)).limit(INSTANCES).forEach(fleet::add);
      work("first", count / 3);
      Set<Deposit> inBackup = Set.copyOf(acknowledged);
      if (!slowRestore) {
        flushAll();
      }
      Runnable restore = stage.backUp();
      Set<Deposit> maybeInBackup = Set.copyOf(mayHaveLanded);
      work("lost", count / 3);
      if (slowRestore) {
        fleet.forEach(instance -> instance.weather.disconnect());
        stage.sleep(Duration.ofMinutes(2));
      } else {
        flushAll();
      }
      restore.run();
      restored = true;
      tally.count("a restored table");
      acknowledged.retainAll(inBackup);
      mayHaveLanded.retainAll(maybeInBackup);
      fleet.forEach(instance -> instance.weather.reconnect());
      work("last", count / 3);

      all.forEach(instance -> instance.weather.clear());
      stage.together(
          all.stream().skip(1).<Runnable>map(instance -> instance.headway::close).toList());
      stage.quiesce();
      check(open(0));
    } finally {
      all.forEach(instance -> instance.headway.close());
    }
  }

  private void flushAll() {
    stage.quiesce();
    all.stream()
        .filter(instance -> !instance.weather.isDead())
        .forEach(
            instance -> {
              try {
                instance.headway.flush(Duration.ofSeconds(20));
              } catch (DeadlineExceededException e) {
                assertThat(instance.weather.isDead())
                    .as("only an instance that has died cannot flush")
                    .isTrue();
              }
            });
    stage.quiesce();
  }

  private void work(String period, int count) {
    stage.together(
        IntStream.range(0, CLIENTS)
            .<Runnable>mapToObj(
                client -> {
                  RandomGenerator own = random.split();
                  return () ->
                      IntStream.range(0, count / CLIENTS + 1)
                          .forEach(
                              step -> perform(instance(client), period + client + "." + step, own));
                })
            .toList());
  }

  private void perform(Deployment instance, String token, RandomGenerator own) {
    tally.count(Tally.OPERATIONS);
    String id = IDS.get(own.nextInt(IDS.size()));
    int kind = own.nextInt(-20, 40);
    try {
      if (kind < 12 || made.isEmpty()) {
        Deposit deposit = new Deposit(kind < 0 ? STOCK : id, token);
        made.add(deposit);
        deposit(instance, deposit);
      } else if (kind < 19) {
        deposit(instance, made.get(made.size() - 1 - own.nextInt(Math.min(made.size(), 25))));
      } else if (kind < 33) {
        instance.books.write(token, own);
      } else if (kind < 38) {
        instance.devices.record(id, Node.START.minusSeconds(own.nextInt(20)), token);
      } else if (kind < 39) {
        instance.devices.deleteAt(id, Node.START.minusSeconds(own.nextInt(3)));
      } else if (instance.indexed) {
        instance.ledgers.repairIndexes(UNPACED);
      }
    } catch (LayoutMismatchException e) {
      assertThat(instance.indexed)
          .as("an instance that declares the index is not refused: %s", e)
          .isFalse();
      tally.count("refused without its index");
    } catch (DeadlineExceededException | OutcomeUnknownException e) {
      tally.count("told " + e.getClass().getSimpleName());
    }
  }

  private void deposit(Deployment instance, Deposit deposit) {
    boolean lost = deposit.token.startsWith("lost") && !mayHaveLanded.contains(deposit);
    try {
      Version<?> version =
          deposit.id.equals(STOCK)
              ? addStock(instance, deposit.token)
              : instance.ledgers.createOrUpdate(
                  deposit.id,
                  before -> Ledger.add(before, deposit.token),
                  WriteOptions.requestId(deposit.token));
      acknowledged.add(deposit);
      mayHaveLanded.add(deposit);
      if (version.status() == Version.Status.LIVE) {
        assertThat(
                version.state() instanceof Ledger ledger
                    ? ledger.tokens()
                    : version.note().reason().stream().toList())
            .as("a request id is answered with its own version")
            .endsWith(deposit.token);
      }
      if (lost && restored && !version.replay()) {
        tally.count("a lost request id applied anew");
      }
    } catch (OutcomeUnknownException e) {
      mayHaveLanded.add(deposit);
      throw e;
    }
  }

  private static Version<Long> addStock(Deployment instance, String token) {
    Amounts<Long> one = instance.stock.counter("value", Bounds.none()).by(1);
    return ((Outcome.Written<Long, OutOfBounds>)
            instance.stock.add(STOCK, one, WriteOptions.requestId(token).withReason(token)))
        .version();
  }

  private void checkStock(Deployment calm) {
    List<Version<Long>> history = calm.stock.history(STOCK).stream().skip(1).toList();
    assertThat(history)
        .allMatch(
            version ->
                version.state() == version.number() - 1
                    && !version.time().isAfter(storeTime.instant()));
    assertTokens(
        STOCK, history.stream().map(version -> version.note().reason().orElseThrow()).toList());
    assertThat(calm.stock.audit(STOCK))
        .allMatch(finding -> finding.problem() == Finding.Problem.UNWRITTEN);
  }

  private void assertTokens(String id, List<String> tokens) {
    assertThat(tokens)
        .doesNotHaveDuplicates()
        .allMatch(token -> mayHaveLanded.contains(new Deposit(id, token)));
    assertThat(acknowledged)
        .allMatch(deposit -> !deposit.id.equals(id) || tokens.contains(deposit.token));
  }

  private void check(Deployment calm) {
    calm.books.check();
    checkStock(calm);
    IDS.forEach(id -> checkLedger(calm, id));
    assertThat(calm.ledgers.mend(UNPACED).findings())
        .allMatch(
            finding ->
                finding.problem() == Finding.Problem.UNWRITTEN
                    || finding.problem() == Finding.Problem.LEFTOVER);
    calm.ledgers.repairIndexes(UNPACED);
    calm.devices.repairIndexes(UNPACED);

    Deployment script =
        Stream.generate(() -> open(faultRate))
            .filter(instance -> !instance.indexed)
            .findFirst()
            .orElseThrow();
    script.weather.clear();
    assertThatThrownBy(
            () ->
                script.ledgers.createOrUpdate(
                    "a",
                    before -> Ledger.add(before, "script"),
                    WriteOptions.defaults().withTimeout(Duration.ofMinutes(1))))
        .isInstanceOf(LayoutMismatchException.class);
    assertThat(calm.ledgers.query(Deployment.BY_TOTAL, Deployment.ALL).stream())
        .containsExactlyInAnyOrderElementsOf(calm.ledgers.getAll(IDS).values())
        .isSortedAccordingTo(Comparator.comparing(version -> version.state().total()));
    assertThat(calm.devices.query(Deployment.LAST_SEEN, Deployment.ALL).stream())
        .containsExactlyInAnyOrderElementsOf(
            IDS.stream().flatMap(id -> calm.devices.latest(id).stream()).toList());
  }

  private void checkLedger(Deployment calm, String id) {
    List<Version<Ledger>> history = calm.ledgers.history(id).stream().toList();
    List<String> tokens =
        calm.ledgers.get(id).map(version -> version.state().tokens()).orElse(List.of());
    assertTokens(id, tokens);
    assertThat(history)
        .as("no clock has expired a version")
        .hasSizeGreaterThanOrEqualTo(Math.min(Deployment.KEPT, tokens.size()));
    for (Version<Ledger> version : history) {
      int number = (int) version.number();
      assertThat(version.state())
          .isEqualTo(new Ledger(BigDecimal.valueOf(10L * number, 2), tokens.subList(0, number)));
      assertThat(version.time()).isBetween(Node.START.minusSeconds(60), storeTime.instant());
    }
  }

  /** Returns a client's instance. One that has died is replaced by another deployment. */
  private synchronized Deployment instance(int client) {
    int slot = client % INSTANCES;
    if (fleet.get(slot).weather.isDead()) {
      fleet.set(slot, open(faultRate));
    }
    return fleet.get(slot);
  }

  private Deployment open(double rate) {
    Deployment instance = new Deployment(stage, storeTime, random.split(), rate, tally);
    all.add(instance);
    return instance;
  }
}
