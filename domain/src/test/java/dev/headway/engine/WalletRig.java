package dev.headway.engine;

import dev.headway.contract.Wallet;
import org.junit.jupiter.api.BeforeEach;

/** Starts with an empty wallet "w1", whose head the instance remembers. */
public abstract class WalletRig extends Rig {
  @BeforeEach
  protected void createWallet() {
    wallets.create("w1", Wallet.of(0));
    settle();
  }
}
