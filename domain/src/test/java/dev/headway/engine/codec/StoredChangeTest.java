package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.Wallet;
import dev.headway.errors.UnreadableStateException;
import org.junit.jupiter.api.Test;

/** A stored change whose name the asked type does not have. */
class StoredChangeTest {
  record Deposit(int amount, String note) {}

  record Closed() {}

  record Positive(int amount) {
    Positive {
      if (amount <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  enum Reason {
    FRAUD
  }

  private static final String ELSEWHERE = "com.example.Gone";

  @Test
  void aChangeOfAClassThatStillExistsIsAnotherOneHoweverOftenItIsAsked() {
    for (int i = 0; i < 2; i++) {
      assertOther(
          Deposit.class, new StoredChange("Wallet", Wallet.class.getName(), state("{amount: 1}")));
      assertOther(Deposit.class, new StoredChange("Positive", "", state("{amount: 1}")));
      assertOther(Deposit.class, new StoredChange("Literals", "", state("{amount: 1}")));
    }
  }

  @Test
  void aClassThatHasGoneFromTheTypesPackageMayHaveBeenRenamedHoweverOftenItIsAsked() {
    for (int i = 0; i < 2; i++) {
      assertUnclear(Deposit.class, gone(getClass().getPackageName() + ".Gone", "{other: 1}"));
    }
  }

  @Test
  void aClassThatHasGoneFromElsewhereMayHaveBeenRenamedOnlyIfItsFieldsFit() {
    assertUnclear(Deposit.class, gone(ELSEWHERE, "{amount: text}"));
    assertUnclear(Deposit.class, gone(ELSEWHERE, "{amount: 1, other: 1}"));
    assertOther(Deposit.class, gone(ELSEWHERE, "{amount: text, other: 1}"));
    assertOther(Deposit.class, gone(ELSEWHERE, "{other: 1}"));
  }

  @Test
  void aChangeWithoutFieldsMayBeOfAnyRecordThatCanBeReadFromNone() {
    assertUnclear(Closed.class, gone("", "{}"));
    assertOther(Positive.class, gone("", "{}"));
  }

  @Test
  void aChangeMayBeOfARenamedEnumOnlyIfThatHasItsConstant() {
    assertUnclear(Reason.class, gone(ELSEWHERE, "{value: FRAUD}"));
    assertOther(Reason.class, gone(ELSEWHERE, "{value: OTHER}"));
  }

  @Test
  void aStringIsNeverARenamedClass() {
    assertOther(String.class, gone(ELSEWHERE, "{value: text}"));
  }

  private static StoredChange gone(String className, String fields) {
    return new StoredChange("Gone", className, state(fields));
  }

  private static void assertOther(Class<?> asked, StoredChange change) {
    assertThat(change.as(asked)).isEmpty();
  }

  private static void assertUnclear(Class<?> asked, StoredChange change) {
    assertThatThrownBy(() -> change.as(asked))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContainingAll("renamed " + asked.getSimpleName(), "@FormerNames(\"Gone\")");
  }
}
