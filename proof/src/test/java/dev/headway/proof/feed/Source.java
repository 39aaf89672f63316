package dev.headway.proof.feed;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Conversations;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.timelines.Timeline;

/** The handles of one instance on the table whose changes are followed. */
record Source(
    Headway headway,
    Records<Wallet> wallets,
    Records<Wallet> brief,
    Timeline<String> devices,
    Conversations<String> conversations) {
  static final String TABLE = "source";

  static Source on(Headway headway) {
    return new Source(
        headway,
        headway.records("WALLET", Wallet.class),
        headway.records("BRIEF", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(2)),
        headway.timeline("DEVICE", String.class),
        headway.conversations(String.class));
  }
}
