package dev.headway.engine.commit;

import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What the engine uses of a {@link Storage}.
 *
 * @param versions heads, versions, markers and reports
 * @param conversations activity, lists and messages
 * @param syncClock {@link Storage#syncClock}
 */
public record Ports(
    VersionStore versions, ConversationIndex conversations, Consumer<Duration> syncClock) {}
