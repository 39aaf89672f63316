package dev.headway.port;

import dev.headway.state.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * A head as an index shows it, which may be a moment behind.
 *
 * @param key whose head it is
 * @param sort its sort key in the index
 * @param position where to go on after it; only the adapter looks inside
 * @param newest its newest version, if the index holds the state
 */
public record IndexHit(
    RecordKey key, String sort, Attributes position, @Nullable StoredVersion newest)
    implements IndexRow {}
