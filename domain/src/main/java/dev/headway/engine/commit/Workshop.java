package dev.headway.engine.commit;

import dev.headway.engine.backlog.Backlog;
import dev.headway.engine.time.Timing;
import dev.headway.port.VersionStore;

/** What all the lanes of one instance share. */
record Workshop(
    Ports ports,
    Timing timing,
    Tracks tracks,
    Backlog backlog,
    Functions functions,
    RequiredIndexes requiredIndexes) {
  VersionStore store() {
    return ports.versions();
  }
}
