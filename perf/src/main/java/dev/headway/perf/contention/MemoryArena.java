package dev.headway.perf.contention;

import dev.headway.inmemory.InMemoryStorage;
import dev.headway.perf.wallets.Books;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.HeadwayWallets;
import dev.headway.perf.wallets.Wallets;
import dev.headway.testbed.network.Meter;

/** The in-memory adapter, on which only Headway runs and nothing is billed. */
public final class MemoryArena implements Arena {
  private final Contender.Settings settings;
  private final InMemoryStorage storage;
  private final Meter meter = new Meter();

  /** Creates empty storage. */
  public MemoryArena(Contender.Settings settings) {
    this.settings = settings;
    this.storage = InMemoryStorage.create(settings.history());
  }

  @Override
  public Wallets open(Contender contender, int writers) {
    return openDirect(contender);
  }

  @Override
  public Wallets openDirect(Contender contender) {
    return new HeadwayWallets(storage, settings, contender == Contender.HEADWAY_ADD);
  }

  @Override
  public Books books(String id) {
    return Books.read(storage, id);
  }

  @Override
  public Meter meter() {
    return meter;
  }

  @Override
  public long failedConditions() {
    return storage.failedConditions();
  }
}
