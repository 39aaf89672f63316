package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Replay;
import dev.headway.feed.Subscription;
import dev.headway.port.Storage;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Storage with its stream, on the real clock by which a stream's records are dated. */
@ExtendWith(FeedFixture.NeedsStream.class)
abstract class FeedFixture extends Fixture {
  static final FollowOptions QUICKLY =
      FollowOptions.defaults().withPollInterval(Duration.ofMillis(10));

  /** On a storage without a stream, a test is not skipped: a follower must be refused clearly. */
  static final class NeedsStream implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
        Invocation<@Nullable Void> test,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      Fixture fixture = (Fixture) context.getRequiredTestInstance();
      if (fixture.storage.changes().isPresent()) {
        test.proceed();
        return;
      }
      test.skip();
      assertThatThrownBy(() -> fixture.headway.follow("f", fixture.wallets.onChange(change -> {})))
          .isInstanceOf(StoreRejectedException.class)
          .hasMessageContaining("no change stream");
    }
  }

  FeedFixture(StorageContract suite) {
    super(suite);
  }

  @Override
  Storage newStorage() {
    return suite.withStream(suite.newStorage());
  }

  /** Returns the changes that a follower of that name gets until it is idle. */
  <C> List<C> follow(
      String name, FollowOptions options, Function<ChangeHandler<C>, Subscription> subscribe) {
    List<C> changes = new CopyOnWriteArrayList<>();
    try (Follower follower = headway.follow(name, subscribe.apply(changes::add), options)) {
      follower.awaitIdle(TIMEOUT);
    }
    return changes;
  }

  /** Returns all the changes in the stream. */
  <C> List<C> changes(Function<ChangeHandler<C>, Subscription> subscribe) {
    return follow("all", QUICKLY, subscribe);
  }

  /**
   * Returns the options of a replay that runs {@code beforeScan} once it has taken its place in the
   * stream.
   */
  static FollowOptions replaying(Runnable beforeScan) {
    return QUICKLY.withReplay(
        phase -> {
          if (phase == Replay.BEGINS) {
            beforeScan.run();
          }
        });
  }
}
