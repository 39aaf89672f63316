package dev.headway.engine.records;

import dev.headway.engine.paging.Loader;
import dev.headway.engine.time.Deadline;
import dev.headway.port.StoredVersion;
import java.util.Optional;

/** Where a type's states are: in its versions' items, or for some versions elsewhere. */
public interface VersionContent extends Loader<StoredVersion, StoredVersion> {
  /** Each version holds its state. */
  VersionContent IN_ITEMS =
      new VersionContent() {
        @Override
        public long largeBytes(StoredVersion version) {
          return 0;
        }

        @Override
        public Optional<StoredVersion> load(StoredVersion version, Deadline deadline) {
          return Optional.of(version);
        }
      };
}
