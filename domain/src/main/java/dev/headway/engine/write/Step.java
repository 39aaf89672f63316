package dev.headway.engine.write;

import dev.headway.engine.outcome.Ticket;
import dev.headway.engine.pacing.Pause;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a step of the commit loop has come to, for the queue to act on.
 *
 * @param answers the calls that end with their results
 * @param failed the calls that end with {@code error}; or as unknown, if they are in doubt
 * @param error why; otherwise the store's last error, if it is failing
 * @param inDoubt the calls that a commit may apply from now on, each with its ticket
 * @param pause what to wait for before the next step
 */
public record Step(
    List<Answer<?>> answers,
    List<Call<?>> failed,
    @Nullable Throwable error,
    Map<Call<?>, Supplier<Ticket>> inDoubt,
    Pause pause) {}
