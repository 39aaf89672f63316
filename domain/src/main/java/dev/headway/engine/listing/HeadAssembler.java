package dev.headway.engine.listing;

import dev.headway.engine.Engine;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.ScannedItem;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists the head of each record or conversation. */
public record HeadAssembler(Engine engine, ReadRate rate) implements Assembler<ScannedItem.OfHead> {
  /** Returns the plan that lists the heads of a type. */
  public static ScanPlan<ScannedItem.OfHead> plan(Engine engine, RecordKey.Kind kind, String type) {
    return new ScanPlan<>(engine, kind, type, false, rate -> new HeadAssembler(engine, rate));
  }

  @Override
  public boolean step(@Nullable ScannedItem item, Consumer<ScannedItem.OfHead> out) {
    if (item instanceof ScannedItem.OfHead found) {
      out.accept(found);
    } else if (item instanceof ScannedItem.KeyOnly) {
      out.accept(new ScannedItem.OfHead(item.key(), read(item.key())));
    }
    return true;
  }

  /** Reads a head that the scan did not give. */
  public Head read(RecordKey key) {
    Head head = engine.head(key, engine.timing().deadline());
    rate.count(0, ReadRate.units(head.state()));
    return head;
  }
}
