package dev.headway.engine;

import dev.headway.engine.time.CallContext;
import dev.headway.engine.time.Events;
import dev.headway.engine.time.Randomness;
import dev.headway.engine.time.Timing;
import java.time.Duration;

/** For tests that put parts of the engine together themselves. */
public abstract class TimingRig extends Rig {
  protected final Timing timing =
      new Timing(
          scheduler,
          () -> now,
          new Randomness(random),
          Duration.ofSeconds(10),
          new Events(events::add, scheduler),
          () -> CallContext.NONE);
}
