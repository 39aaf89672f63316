package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The changes that a head names for pollers. */
class ChangeLogTest {
  private static final ChangeLog EMPTY = new ChangeLog(0, 0, List.of());

  @Test
  void itKeepsTheLastSixteenChanges() {
    ChangeLog log = EMPTY;
    for (long commit = 1; commit <= 20; commit++) {
      log = log.with(commit, List.of(new ChangeLog.Changed(commit, commit, 2)));
    }

    assertThat(log.after(4).orElseThrow()).hasSize(16);
    assertThat(log.after(3)).isEmpty();
  }

  @Test
  void itKeepsAllChangesOfTheLastCommit() {
    List<ChangeLog.Changed> many =
        LongStream.rangeClosed(1, 30)
            .mapToObj(number -> new ChangeLog.Changed(1, number, 2))
            .toList();

    assertThat(EMPTY.with(1, many).after(0)).contains(many);
  }

  @Test
  void anEditReplacesAnEarlierEditOfItsMessageButNotADropAfterIt() {
    ChangeLog.Changed drop = new ChangeLog.Changed(2, 5, 0);
    ChangeLog.Changed again = new ChangeLog.Changed(3, 5, 3);

    assertThat(
            EMPTY
                .with(1, List.of(new ChangeLog.Changed(1, 5, 2)))
                .with(2, List.of(drop))
                .with(3, List.of(again))
                .changes())
        .containsExactly(drop, again);
  }

  @Test
  void nothingIsKnownFromBeforeACommitOfAnEarlierRelease() {
    Summary summary =
        new Summary(Attributes.EMPTY).with(Summary.CHANGES, EMPTY.with(7, List.of()).toValue());

    assertThat(ChangeLog.isKept(summary, 7)).isTrue();
    assertThat(ChangeLog.isKept(summary, 8)).isFalse();
    assertThat(ChangeLog.of(summary, 8).after(7)).isEmpty();
    assertThat(ChangeLog.of(summary, 8).after(8)).contains(List.of());
  }
}
