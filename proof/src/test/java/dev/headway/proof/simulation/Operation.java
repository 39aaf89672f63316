package dev.headway.proof.simulation;

import dev.headway.proof.simulation.Node.Account;
import dev.headway.records.Fate;
import dev.headway.records.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One thing that a client wants, however often it asks, and what it was told each time. */
final class Operation {
  enum Told {
    APPLIED,
    REFUSED,
    NOT_APPLIED,
    UNKNOWN,
    NOTHING
  }

  /** Says whether a version is what the operation makes of the history before it. */
  interface Rule {
    boolean allows(Version<Account> version, List<Version<Account>> before);
  }

  /** What one call saw of an account: a version that must exist, or just one that fits. */
  record Sight(String id, long number, boolean wrote, Predicate<Optional<Version<Account>>> fits) {}

  /** One call. Its times are ticks of the world's counter. */
  static final class Attempt {
    long start;
    long end;
    Told told = Told.NOTHING;
    boolean replay;
    String ticket;
    final List<Sight> sights = new ArrayList<>();

    @Override
    public String toString() {
      return told
          + (replay ? "(replay)" : "")
          + "@"
          + start
          + ".."
          + end
          + sights.stream().map(sight -> sight.id + ":" + sight.number).toList();
    }
  }

  final String token;
  final String kind;
  final List<Attempt> attempts = new ArrayList<>();

  /** The version numbers that it was told, where the checker cannot find them in history. */
  final Set<Long> numbers = new HashSet<>();

  /** Makes the call, and notes a refusal or what it saw; returning means applied. */
  BiConsumer<Node, Attempt> call;

  /** Settles a ticket. */
  BiFunction<Node, String, Fate<?>> settle = (node, ticket) -> null;

  /** How many traces it leaves in the store if it is applied; 0 if they cannot be counted. */
  int traces;

  Rule rule;
  boolean hasRequestId;

  Operation(String token, String kind) {
    this.token = token;
    this.kind = kind;
  }

  boolean wasTold(Told what) {
    return attempts.stream().anyMatch(attempt -> attempt.told == what);
  }

  @Override
  public String toString() {
    return token + " " + kind + (hasRequestId ? " with id " : " ") + attempts;
  }
}
