package dev.headway.engine.time;

import java.util.Base64;
import java.util.random.RandomGenerator;

/** The library's one source of randomness. Thread-safe, whatever the generator. */
public final class Randomness {
  private static final int COMMIT_ID_BYTES = 12;

  private final RandomGenerator random;

  /** Draws from {@code random}. */
  public Randomness(RandomGenerator random) {
    this.random = random;
  }

  /** Returns 96 random bits as text. */
  public String commitId() {
    byte[] bytes = new byte[COMMIT_ID_BYTES];
    synchronized (this) {
      random.nextBytes(bytes);
    }
    return Base64.getUrlEncoder().encodeToString(bytes);
  }

  /** Returns a number from {@code low} to under {@code high}. */
  public synchronized double between(double low, double high) {
    return random.nextDouble(low, high);
  }
}
