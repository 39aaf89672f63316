package dev.headway.proof.engine;

import dev.headway.contract.Wallet;
import org.junit.jupiter.api.BeforeEach;

/** Starts with an empty wallet "w1", whose head the instance remembers. */
abstract class WalletRig extends Rig {
  @BeforeEach
  void createWallet() {
    wallets.create("w1", Wallet.of(0));
    settle();
  }
}
