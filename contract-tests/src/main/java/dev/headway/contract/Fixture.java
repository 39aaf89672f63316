package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.paging.Listing;
import dev.headway.paging.Page;
import dev.headway.port.CommitResult;
import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Fresh storage for each test, with a probed instance and a rival that shares only the storage. */
abstract class Fixture {
  /** For a call that is meant to run out of time, long enough to get its first request out. */
  static final Duration SHORT = Duration.ofMillis(700);

  static final CommitResult LOST = new CommitResult.Unknown(new IOException("injected: no reply"));
  private static final Duration INDEX_LAG = Duration.ofSeconds(3);
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

  static final IndexRef GSI2 = new IndexRef("GSI2", "GSI2PK", "GSI2SK");

  /** Everything that any test declares, since not every store can add an index later. */
  private static final Needs NEEDS =
      new Needs(
          Map.of(GSI2, false, new IndexRef("ByOwner", "ByOwnerPK", "ByOwnerSK"), true),
          true,
          true,
          false);

  final StorageContract suite;

  /** The store's time, and so that of every instance. It moves only when a test moves it. */
  volatile Instant now = NOON;

  private final List<Headway> instances = new ArrayList<>();

  Storage storage;
  Probe probe;
  Headway headway;
  Records<Wallet> wallets;
  Records<Wallet> rival;

  Fixture(StorageContract suite) {
    this.suite = suite;
  }

  @BeforeEach
  void openStorage() {
    storage = newStorage();
    storage.prepare(NEEDS);
    probe = new Probe(storage);
    headway = open(Headway.builder(probe.storage()));
    wallets = headway.records("WALLET", Wallet.class);
    rival = another().records("WALLET", Wallet.class);
  }

  Storage newStorage() {
    return new TimedStorage(suite.newStorage(), () -> now);
  }

  @AfterEach
  void closeInstances() {
    probe.heal();
    instances.forEach(Headway::close);
  }

  /** Returns one more instance on the same storage. */
  Headway another() {
    return open(Headway.builder(storage));
  }

  Headway open(HeadwayBuilder builder) {
    return open(builder, TIMEOUT);
  }

  Headway open(HeadwayBuilder builder, Duration timeout) {
    Headway instance = builder.timeout(timeout).build();
    instances.add(instance);
    return instance;
  }

  /**
   * Returns the balance of each version of a wallet, as an instance that never wrote it sees them.
   */
  List<Long> balances(String id) {
    return another().records("WALLET", Wallet.class).history(id).stream()
        .map(version -> version.state().balance())
        .toList();
  }

  /**
   * Holds a deposit of 1 at its commit, so that the writes after it queue up and form one batch.
   */
  Gate holdCommit(String id) {
    Gate gate = new Gate();
    probe.once(CommitCall.class, gate::hold);
    var unused = wallets.async().update(id, Wallet.deposit(1));
    gate.awaitArrival();
    return gate;
  }

  /** Repeats a check of an index, which may lag, until it passes or a bound is reached. */
  static void eventually(Runnable check) {
    for (long end = System.nanoTime() + INDEX_LAG.toNanos();
        ;
        LockSupport.parkNanos(INDEX_LAG.toNanos() / 500)) {
      try {
        check.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() > end) {
          throw e;
        }
      }
    }
  }

  /** Returns every page of a list, each reached through the cursor of the one before. */
  static <T> List<List<T>> pages(Listing<T> listing, int size) {
    List<List<T>> pages = new ArrayList<>();
    for (Page<T> page = listing.page(size);
        ;
        page = listing.page(size, page.cursor().orElseThrow())) {
      pages.add(page.items());
      assertThat(pages).as("pages before the list ends").hasSizeLessThan(500);
      if (page.cursor().isEmpty()) {
        return pages;
      }
    }
  }

  /** Returns the items of every slice, from a null position on. */
  static <T, P> List<T> all(Function<@Nullable P, Slice<T, P>> read) {
    List<T> items = new ArrayList<>();
    P position = null;
    for (int slices = 0; slices == 0 || position != null; slices++) {
      assertThat(slices).as("slices before the list ends").isLessThan(500);
      Slice<T, P> slice = read.apply(position);
      items.addAll(slice.items());
      position = slice.resume();
    }
    return items;
  }

  /**
   * Makes the next commit land without its reply, and runs {@code meanwhile} before it is sent
   * again.
   */
  void loseNextReply(Runnable meanwhile) {
    probe.once(
        CommitCall.class,
        real -> {
          real.proceed();
          meanwhile.run();
          return LOST;
        });
  }

  /** Returns the ticket of a write that must end as unknown. */
  static String unknown(Runnable write) {
    try {
      write.run();
    } catch (OutcomeUnknownException e) {
      return e.ticket();
    }
    throw new AssertionError("the write was acknowledged, though its reply was lost");
  }

  static WriteOptions briefly() {
    return WriteOptions.defaults().withTimeout(SHORT);
  }

  static <E extends Throwable> E failure(CompletableFuture<?> future, Class<E> type) {
    Throwable error = future.handle((result, thrown) -> thrown).join();
    assertThat(error).isInstanceOf(type);
    return type.cast(error);
  }

  static List<Long> numbers(Stream<? extends Version<?>> versions) {
    return versions.<Long>map(Version::number).toList();
  }

  static List<Long> range(long from, long to) {
    return LongStream.rangeClosed(from, to).boxed().toList();
  }

  /** Runs {@code task} on that many threads at once, each with its index. */
  static void inParallel(int count, IntConsumer task) {
    CompletableFuture.allOf(
            IntStream.range(0, count)
                .mapToObj(
                    index ->
                        CompletableFuture.runAsync(
                            () -> task.accept(index), work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
