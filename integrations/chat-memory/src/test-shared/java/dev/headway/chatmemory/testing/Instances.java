package dev.headway.chatmemory.testing;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import dev.headway.inmemory.InMemoryStorage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Instances of an application on one in-memory store, with a clock that a test can move. */
public final class Instances implements AutoCloseable {
  private final List<Headway> open = new ArrayList<>();
  private volatile Duration ahead = Duration.ZERO;
  private final InstantSource clock = () -> Instant.now().plus(ahead);
  public final InMemoryStorage storage = InMemoryStorage.create(clock);

  public Headway open() {
    return open(UnaryOperator.identity());
  }

  public Headway open(UnaryOperator<HeadwayBuilder> settings) {
    Headway headway =
        settings
            .apply(Headway.builder(storage).clock(clock).timeout(Duration.ofSeconds(30)))
            .build();
    open.add(headway);
    return headway;
  }

  public void pass(Duration time) {
    open.forEach(Headway::flush);
    ahead = ahead.plus(time);
  }

  /** Returns all of a memory's stored messages, less the erased ones. */
  public static <M> List<M> transcript(Transcripts<M> transcripts, MemoryKey key) {
    String id = transcripts.find(key).orElseThrow().id();
    return transcripts.inbox(key.owner()).messages(id).stream()
        .flatMap(posted -> posted.message().stream())
        .toList();
  }

  @Override
  public void close() {
    open.forEach(Headway::close);
  }
}
