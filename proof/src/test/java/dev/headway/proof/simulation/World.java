package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.proof.simulation.Operation.Attempt;
import dev.headway.proof.simulation.Operation.Told;
import dev.headway.records.Fate;
import dev.headway.records.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Several instances and their clients under faults; then the faults end and everything is checked.
 */
final class World {
  private static final int INSTANCES = 3;
  private static final int CLIENTS = 9;

  private final Stage stage;
  private final SplittableRandom random;
  private final Tally tally;
  private final double faultRate;
  private final long origin;
  private final int addWeight;
  private final Workload workload;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Node> all = new ArrayList<>();
  private final List<Operation> operations = Collections.synchronizedList(new ArrayList<>());
  private final AtomicLong ticks = new AtomicLong();

  World(Stage stage, long seed, double faultRate, Tally tally) {
    this.stage = stage;
    this.random = new SplittableRandom(seed);
    this.tally = tally;
    this.faultRate = faultRate;
    this.origin = stage.nanoTime();
    this.addWeight = List.of(0, 10, 0, 100).get(Math.floorMod(seed, 4));
    this.workload =
        new Workload(stage.hasTransactions(), addWeight, Math.floorMod(seed, 4) == 2 ? 5 : 0);
  }

  /** Runs about that many operations, and throws if anything is not as promised. */
  void run(int count) {
    Node calm = open(0, Duration.ofSeconds(60));
    try {
      calm.headway.ensureTable();
      calm.inbox.start(Workload.CHAT, "");
      calm.hits.create(Workload.SINGLE, Hits.ONE);
      calm.notes.create(Workload.SINGLE, new Node.Tokens(List.of()));
      calm.inbox.post(Workload.CHAT, new Node.Tokens(List.of()), Node.POSTS.set(1));
      calm.replies.start(Replies.ID, "");
      Stream.generate(this::openFaulty).limit(INSTANCES).forEach(nodes::add);
      stage.together(
          IntStream.range(0, CLIENTS)
              .<Runnable>mapToObj(
                  client -> {
                    RandomGenerator own = random.split();
                    return () ->
                        IntStream.range(0, count / CLIENTS + 1)
                            .forEach(step -> perform(client, client + "." + step, own));
                  })
              .toList());
      all.forEach(node -> node.weather.clear());
      stage.together(all.stream().skip(1).<Runnable>map(node -> node.headway::close).toList());
      stage.quiesce();
      new Checker(calm, operations, tally).check(addWeight == 0);
      Hits.check(calm, operations, tally);
      workload.replies.check(calm, stage.storage());
      workload.shortLived.check(calm, stage.storage());
    } finally {
      all.forEach(node -> node.headway.close());
    }
  }

  /** Returns every operation and what it was told, a line each. */
  String history() {
    return operations.stream().map(Operation::toString).collect(Collectors.joining("\n"));
  }

  /** Returns whether an unknown write was applied; empty if that cannot be learned. */
  static Optional<Boolean> settle(Node node, Operation operation, Attempt attempt, Tally tally) {
    try {
      Optional<Fate<?>> fate = Optional.ofNullable(operation.settle.apply(node, attempt.ticket));
      fate.ifPresent(known -> tally.count("settled as " + known.getClass().getSimpleName()));
      if (List.of("add", "take").contains(operation.kind)
          && fate.orElseThrow() instanceof Fate.Applied<?> applied) {
        assertThat(((Version<?>) applied.result()).note().reason())
            .as("a ticket finds its own version")
            .contains(operation.token);
      }
      return fate.map(Fate.Applied.class::isInstance);
    } catch (OutcomeUnknownException e) {
      assertThat(
              List.of("log", "hit").contains(operation.kind) || e.getMessage().contains("deadline"))
          .as("only pruning leaves %s unknown", operation)
          .isTrue();
      tally.count("unknown for good");
      return Optional.empty();
    }
  }

  private void perform(int client, String token, RandomGenerator own) {
    Operation operation = workload.next(token, own);
    operations.add(operation);
    Attempt attempt = attempt(operation, node(client));
    if (attempt.told == Told.UNKNOWN && !operation.hasRequestId && own.nextBoolean()) {
      settleAtOnce(operation, attempt, node(client + 1));
    }
    // A client that has a request id repeats it, elsewhere too, and sometimes for no reason.
    for (int again = 1;
        operation.hasRequestId
            && again < 3
            && (attempt.told == Told.UNKNOWN || own.nextInt(4) == 0);
        again++) {
      attempt = attempt(operation, node(client + again));
    }
    if (own.nextInt(8) == 0) {
      stage.sleep(Duration.ofMillis(own.nextInt(30)));
    }
  }

  /** The write may still be in the network, which is when a wrong "not applied" would show. */
  private void settleAtOnce(Operation operation, Attempt attempt, Node node) {
    try {
      settle(node, operation, attempt, tally)
          .ifPresent(applied -> attempt.told = applied ? Told.APPLIED : Told.NOT_APPLIED);
    } catch (DeadlineExceededException | CallAbortedException stillUnknown) {
      tally.count("settling ran out of time");
    }
  }

  private Attempt attempt(Operation operation, Node node) {
    Attempt attempt = new Attempt();
    operation.attempts.add(attempt);
    tally.count(Tally.OPERATIONS);
    attempt.start = ticks.incrementAndGet();
    try {
      operation.call.accept(node, attempt);
      attempt.told = attempt.told == Told.NOTHING ? Told.APPLIED : attempt.told;
    } catch (OutcomeUnknownException e) {
      attempt.told = Told.UNKNOWN;
      attempt.ticket = e.ticket();
    } catch (DeadlineExceededException e) {
      attempt.told = attempt.told == Told.NOTHING ? Told.NOT_APPLIED : attempt.told;
    }
    attempt.end = ticks.incrementAndGet();
    tally.count((attempt.replay ? "replay " : "told ") + attempt.told);
    return attempt;
  }

  /** Returns a client's instance. One that has died is replaced by one that knows nothing. */
  private synchronized Node node(int client) {
    int slot = client % INSTANCES;
    if (nodes.get(slot).weather.isDead()) {
      nodes.set(slot, openFaulty());
    }
    return nodes.get(slot);
  }

  private Node openFaulty() {
    return open(faultRate, Duration.ofMillis(random.nextInt(150, 900)));
  }

  private Node open(double rate, Duration timeout) {
    Node node = new Node(stage, origin, random.split(), rate, timeout, addWeight > 0, tally);
    all.add(node);
    return node;
  }
}
