package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Parts;
import dev.headway.engine.records.VersionContent;
import dev.headway.engine.time.Deadline;
import dev.headway.port.Head;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.Optional;

/**
 * An artifact's versions as its type may read them: with large states read from their parts, and
 * without those that have expired.
 */
record ArtifactContent(Engine engine, DocumentType type) implements VersionContent {
  @Override
  public long largeBytes(StoredVersion version) {
    return Manifest.largeBytes(version);
  }

  @Override
  public Optional<StoredVersion> load(StoredVersion stored, Deadline deadline) {
    if (engine.timing().hasExpired(stored.expiresAt())) {
      return Optional.empty();
    }
    StoredVersion version = type.checked(stored);
    Manifest manifest = Manifest.of(version).orElse(null);
    if (manifest == null) {
      return Optional.of(version);
    }
    Optional<Attributes> state = new Parts(engine).read(manifest, deadline);
    if (state.isEmpty()) {
      Head head = engine.head(version.key(), deadline);
      if (head.exists() && !head.hides(version.number())) {
        throw Parts.missing(manifest);
      }
    }
    return state.map(version::withState);
  }
}
