package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.WriteCall;
import dev.headway.port.Commit;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Items whose first write has failed, and which the head no longer carries. */
class LateItemsTest extends HistoryRig {
  @Test
  void onlyThoseThatOtherCodeMayHaveDroppedFromTheHeadAreStillWritten() {
    Head head =
        new Head(
            new Head.Token(9, "c", 0),
            null,
            2,
            Head.Expiring.NONE,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(new Head.Range(4, 4)),
            Journal.NONE);
    store.commit(List.of(new Commit(KEY, Head.NONE, head, List.of())), ANY);
    once(WriteCall.class, throwing(down));

    var unused = write(versions(1, 5));
    flush();

    assertThat(items()).containsExactly(2L, 3L);
  }
}
