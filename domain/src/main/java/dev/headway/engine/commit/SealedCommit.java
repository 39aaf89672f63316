package dev.headway.engine.commit;

import dev.headway.engine.outcome.Ticket;
import dev.headway.engine.write.Call;
import dev.headway.port.Add;
import dev.headway.port.Commit;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A batch that takes no more calls, as it is sent.
 *
 * @param commits one for each record; none if it takes the shortcut
 * @param add its entry for the journal, if it does
 * @param tickets of the calls that it would apply, or whose request ids it would answer
 * @param decidingFrom when the last of its functions began to be run
 * @param sealedAt just before it is first sent. Until then, at least, none of its versions had been
 *     erased
 */
record SealedCommit(
    Batch batch,
    List<Commit> commits,
    @Nullable Add add,
    Map<Call<?>, Supplier<Ticket>> tickets,
    long decidingFrom,
    long sealedAt) {
  SealedCommit(Batch batch, @Nullable Add add, long decidingFrom, long now) {
    this(
        batch,
        add == null ? batch.commits() : List.of(),
        add,
        batch.tickets(add),
        decidingFrom,
        now);
  }
}
