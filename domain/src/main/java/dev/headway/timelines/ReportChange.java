package dev.headway.timelines;

import dev.headway.feed.FeedChange;
import java.time.Instant;
import java.util.Optional;

/**
 * A new or removed report, as the change feed delivers it. Only the changes of one report are in
 * order.
 *
 * @param changeId see {@link FeedChange#changeId}
 * @param id whose timeline it is in
 * @param time the report's
 * @param reportId the same for a report and its removal, which tells it from others at its time
 * @param state what was reported; empty if the report was deleted, erased or removed by TTL
 * @param replayed see {@link FeedChange#replayed}
 * @param <T> the state's type
 */
public record ReportChange<T>(
    String changeId, String id, Instant time, String reportId, Optional<T> state, boolean replayed)
    implements FeedChange {}
