package dev.headway.perf.wallets;

import dev.headway.Headway;
import dev.headway.port.Storage;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Wallets through Headway's public API, with its default settings. */
public final class HeadwayWallets implements Wallets {
  /** The type name that all contenders use. */
  public static final String TYPE = "WALLET";

  private final Headway headway;
  private final Records<Wallet> wallets;
  private final Contender.Settings settings;

  private final @Nullable Amounts<Wallet> one;

  /** Starts an instance of its own, which deposits by {@code add} or else by {@code update}. */
  public HeadwayWallets(Storage storage, Contender.Settings settings, boolean adds) {
    this.headway = Headway.on(storage);
    this.wallets = headway.records(TYPE, Wallet.class);
    this.settings = settings;
    this.one = adds ? wallets.counter("balance", Bounds.atLeast(0)).by(1) : null;
  }

  @Override
  public void create(String id) {
    wallets.create(id, holding(0));
  }

  @Override
  public void deposit(String id) {
    WriteOptions options =
        settings.requestIds()
            ? WriteOptions.requestId(UUID.randomUUID().toString())
            : WriteOptions.defaults();
    if (one != null && ThreadLocalRandom.current().nextDouble() >= settings.functions()) {
      wallets.add(id, one, options);
    } else {
      wallets.update(id, wallet -> holding(wallet.balance() + 1), options);
    }
  }

  /** Moves 1 between two wallets. */
  public void transfer(String from, String to) {
    Ref<Wallet> payer = wallets.ref(from);
    Ref<Wallet> payee = wallets.ref(to);
    headway
        .transactions()
        .run(
            List.of(payer, payee),
            transaction -> {
              transaction.set(payer, holding(transaction.get(payer).balance() - 1));
              transaction.set(payee, holding(transaction.get(payee).balance() + 1));
            });
  }

  /** Returns the records, for reading. */
  public Records<Wallet> records() {
    return wallets;
  }

  @Override
  public void flush() {
    headway.flush(Duration.ofMinutes(1));
  }

  @Override
  public void close() {
    headway.close();
  }

  private Wallet holding(long balance) {
    return new Wallet(balance, settings.padding().beside(balance));
  }
}
