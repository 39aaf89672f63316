package dev.headway.perf.wallets;

import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.perf.command.Flags;
import dev.headway.port.HistoryMode;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Headway and its rivals, by the names that flags and reports use. */
public enum Contender {
  HEADWAY,
  HEADWAY_ADD,
  ENHANCED,
  ENHANCED_LOCKED,
  TRANSACTION,
  COUNTER;

  /**
   * What a contender is set up with.
   *
   * @param history Headway's mode
   * @param requestIds whether each of Headway's deposits carries one
   * @param functions the share of {@code headway-add}'s deposits that are updates, from 0 to 1
   * @param retry the rivals' back-off
   * @param padding what makes a wallet large
   */
  public record Settings(
      HistoryMode history, boolean requestIds, double functions, Retry retry, Padding padding) {
    /** Small wallets, and every default. */
    public static final Settings DEFAULTS =
        new Settings(HistoryMode.AFTER_UPDATE, false, 0, Retry.TUNED, Padding.of(0, false));

    /** Returns a copy with that mode. */
    public Settings withHistory(HistoryMode mode) {
      return new Settings(mode, requestIds, functions, retry, padding);
    }
  }

  /** Those that run on any server. */
  public static final List<Contender> WITHOUT_TRANSACTIONS =
      List.of(HEADWAY, HEADWAY_ADD, ENHANCED, ENHANCED_LOCKED, COUNTER);

  /** Returns whether it is the library, and not a rival. */
  public boolean isHeadway() {
    return this == HEADWAY || this == HEADWAY_ADD;
  }

  /** Returns whether it runs only on a server with transactions. */
  public boolean needsTransactions(Settings settings) {
    return this == TRANSACTION || (isHeadway() && settings.history() == HistoryMode.TRANSACTION);
  }

  /** Returns one instance of it. */
  public Wallets open(DynamoDbClient client, String table, Settings settings) {
    return switch (this) {
      case HEADWAY, HEADWAY_ADD ->
          new HeadwayWallets(
              DynamoDbStorage.of(client, table).withHistory(settings.history()),
              settings,
              this == HEADWAY_ADD);
      case ENHANCED, ENHANCED_LOCKED ->
          new EnhancedWallets(client, table, settings, this == ENHANCED_LOCKED);
      case TRANSACTION -> new TransactionWallets(client, table, settings);
      case COUNTER -> new CounterWallets(client, table, settings);
    };
  }

  @Override
  public String toString() {
    return Flags.spelling(this);
  }
}
