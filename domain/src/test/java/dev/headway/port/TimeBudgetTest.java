package dev.headway.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimeBudgetTest {
  private long now = 7;

  @Test
  void laterRequestsGetWhatIsLeftUntilNothingIs() {
    TimeBudget budget = new TimeBudget(Duration.ofNanos(100), () -> now);

    assertThat(budget.next()).isEqualTo(Duration.ofNanos(100));
    now += 99;
    assertThat(budget.next()).isEqualTo(Duration.ofNanos(1));
    now += 1;
    assertThatThrownBy(budget::next).isInstanceOf(StoreUnavailableException.class);
  }

  @Test
  void theFirstRequestIsMadeHoweverLate() {
    TimeBudget budget = new TimeBudget(Duration.ofNanos(100), () -> now);
    now += 500;

    assertThat(budget.next()).isEqualTo(Duration.ofNanos(100));
  }
}
