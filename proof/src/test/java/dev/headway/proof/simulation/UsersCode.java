package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.codec.Codecs;
import dev.headway.errors.HeadwayException;
import dev.headway.proof.simulation.Node.Account;
import dev.headway.proof.simulation.Node.Tokens;
import dev.headway.records.Decision;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What one operation's function, codec or continuation does beside its job. Most do nothing. */
final class UsersCode {
  static final List<String> BRANCHES =
      Stream.of(Place.values())
          .flatMap(place -> Stream.of(Act.values()).map(act -> place + " " + act))
          .toList();

  static final String CYCLE = "a cycle of nested writes";

  /** A state is encoded on the thread of the function that returned it. */
  private static final ThreadLocal<Runnable> NEXT_ENCODE = new ThreadLocal<>();

  private enum Place {
    FUNCTION,
    CODEC,
    CONTINUATION
  }

  private enum Act {
    BLOCKS,
    WRITES,
    WAITS_FOR_AN_ACCOUNT,
    THROWS
  }

  private final boolean active;
  private final Place place;
  private final Act act;
  private final Duration pause;
  private final String token;
  private final String account;

  /** Draws one, which may wait for that {@code account}. */
  UsersCode(String token, String account, RandomGenerator random) {
    this.active = random.nextInt(5) == 0;
    this.place = Place.values()[random.nextInt(Place.values().length)];
    this.act = Act.values()[random.nextInt(Act.values().length)];
    this.pause = Duration.ofMillis(1L << random.nextInt(9));
    this.token = token;
    this.account = account;
  }

  static Codec<Account> codec() {
    Codec<Account> plain = Codecs.of(Account.class);
    return new Codec<>() {
      @Override
      public Attributes encode(Account value) {
        Runnable due = NEXT_ENCODE.get();
        NEXT_ENCODE.remove();
        if (due != null) {
          due.run();
        }
        return plain.encode(value);
      }

      @Override
      public Account decode(Attributes attributes) {
        return plain.decode(attributes);
      }
    };
  }

  /** Returns the function with what it, or the encoding of its result, does besides. */
  UnaryOperator<Account> around(Node node, UnaryOperator<Account> function) {
    return before -> {
      if (active && place == Place.FUNCTION) {
        perform(node);
      } else if (active && place == Place.CODEC) {
        NEXT_ENCODE.set(() -> perform(node));
      }
      return function.apply(before);
    };
  }

  <T> CompletableFuture<T> continued(Node node, CompletableFuture<T> write) {
    if (active && place == Place.CONTINUATION) {
      var unused = write.whenComplete((result, error) -> perform(node));
    }
    return write;
  }

  /** Fails unless this is what made its call end with that error. */
  void assertCaused(HeadwayException error) {
    assertThat(active && place != Place.CONTINUATION && act != Act.BLOCKS)
        .as("%s is its own doing", error)
        .isTrue();
    assertThat(error).hasRootCauseInstanceOf(Exception.class);
  }

  private void perform(Node node) {
    node.tally.count(place + " " + act);
    try {
      switch (act) {
        case BLOCKS -> node.stage.sleep(pause);
        case WRITES ->
            assertThat(
                    node.nested
                        .createOrUpdate(
                            token,
                            before -> Tokens.add(before, token),
                            WriteOptions.requestId(token))
                        .state()
                        .tokens())
                .containsExactly(token);
        case WAITS_FOR_AN_ACCOUNT -> {
          node.stage.sleep(pause.dividedBy(2));
          node.accounts.decide(account, String.class, any -> Decision.refuse("only looking"));
        }
        case THROWS -> throw new IOException("injected");
      }
    } catch (IOException | HeadwayException e) {
      if (e.getMessage().contains("in one transaction")) {
        node.tally.count(CYCLE);
      }
      // The errors of a nested call must not pass for those of the call that it is in.
      throw new IllegalStateException(e);
    }
  }
}
