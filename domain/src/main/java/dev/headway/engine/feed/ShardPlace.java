package dev.headway.engine.feed;

import dev.headway.port.ChangeStream;
import dev.headway.port.StreamRecord;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;

/**
 * How far one shard has been delivered.
 *
 * @param start where to go on
 * @param time what is still to come in this shard and its children was written after about then
 * @param finished whether it has been read to its end
 */
record ShardPlace(ChangeStream.Start start, Instant time, boolean finished) {
  static ShardPlace of(Attributes stored) {
    return new ShardPlace(
        new ChangeStream.Start(
            ChangeStream.Start.Kind.valueOf(stored.text("from")), stored.text("sequence")),
        Instant.ofEpochSecond(stored.number("time")),
        stored.get("finished") != null);
  }

  Attributes toAttributes() {
    return Attributes.builder(3)
        .put("from", start.kind().name())
        .put("sequence", start.sequence())
        .put("time", time.getEpochSecond())
        .build()
        .with("finished", finished ? new Value.Bool(true) : null);
  }

  ShardPlace at(ChangeStream.Start.Kind kind, StreamRecord record) {
    return new ShardPlace(new ChangeStream.Start(kind, record.sequence()), time, false)
        .asOf(record.time());
  }

  ShardPlace asOf(Instant later) {
    return later.isAfter(time) ? new ShardPlace(start, later, finished) : this;
  }

  ShardPlace finish() {
    return new ShardPlace(ChangeStream.Start.OLDEST, time, true);
  }
}
