package dev.headway.engine;

import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Retention;
import dev.headway.port.StoredVersion;
import dev.headway.port.Trim;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes up the heads of a wallet that is added to. */
public final class Journals {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");

  /** An add of 1. */
  public static final Addition.Part ONE =
      new Addition.Part(
          Attributes.builder(1).put("balance", 1).build(), Attributes.EMPTY, Retention.ALL, "", "");

  private Journals() {}

  /** Returns the head that a commit of that version leaves. */
  public static Head committed(long number) {
    String commitId = "commit " + number;
    Attributes state = Attributes.builder(1).put("balance", 1000).build();
    return new Head(
        new Head.Token(number, commitId, 0),
        new StoredVersion(KEY, number, Instant.EPOCH, commitId, state),
        1,
        Head.Expiring.NONE,
        List.of(),
        List.of(),
        List.of());
  }

  /** Returns the head after that many more entries of one add each. */
  public static Head after(Head head, int entries) {
    return after(head, entries, 1);
  }

  public static Head after(Head head, int entries, int addsEach) {
    return head.after(
        IntStream.range(0, entries)
            .mapToObj(i -> entry("add " + (head.latest() + i), Collections.nCopies(addsEach, ONE)))
            .toList(),
        head.token().turn());
  }

  public static Head trimmed(Head head, int entries) {
    return new Trim(KEY, head, entries).applyTo(head);
  }

  /** Returns an add that may land behind 64 versions of others. */
  public static Add addOn(Head seen) {
    return new Add(
        KEY, seen, entry("add " + seen.latest(), List.of(ONE)), seen.latest() + 65, Map.of());
  }

  public static Addition entry(String commitId, List<Addition.Part> parts) {
    return new Addition(commitId, Instant.EPOCH, parts);
  }
}
