package dev.headway.engine.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.engine.time.Deadline;
import dev.headway.errors.NotFoundException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeTest {
  @Test
  void anotherFormOfTheResultKeepsTheCheckOfAccess() {
    NotFoundException hidden = new NotFoundException("not this owner's", null);
    Change<Integer> guarded =
        new Change<>() {
          @Override
          public Verdict<Integer> decide(List<Draft> drafts) {
            return Verdict.of(new Effect.Keep(), () -> 7);
          }

          @Override
          public void checkAccess(Deadline deadline) {
            throw hidden;
          }
        };
    Change<String> text = guarded.map(String::valueOf);

    assertThat(text.decide(List.of()).answer().get()).isEqualTo("7");
    assertThatThrownBy(() -> text.checkAccess(null)).isSameAs(hidden);
  }
}
