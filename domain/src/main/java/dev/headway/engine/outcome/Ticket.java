package dev.headway.engine.outcome;

import dev.headway.engine.paging.OpaqueText;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that any process needs to settle a write whose outcome is unknown.
 *
 * @param deciding tells whether its commit landed
 * @param results what it did to each record if so
 * @param request its request id, under which a repeat may have been applied instead
 * @param add where else it can have landed, if it took the shortcut. Its result then has its number
 *     as if it had landed at once
 */
public record Ticket(
    DecidingVersion deciding,
    List<Result> results,
    @Nullable RequestId request,
    @Nullable AddSearch add) {
  /** More than any add's limit lies above the version that it saw. */
  private static final long MAX_SEARCHED = 4096;

  private static final String SCOPE = "ticket";

  /** Returns it as text for users. */
  public String seal() {
    Attributes.Builder content =
        Attributes.builder(6)
            // Under another name, so that a release which knows no adds refuses an add's ticket.
            .put(add == null ? "c" : "d", deciding.commitId())
            .put(
                "k",
                seal(deciding.key()).put("n", deciding.number()).put("m", deciding.hint()).build())
            .put("r", new Value.ListOf(results.stream().map(Ticket::seal).toList()));
    if (request != null) {
      content.put("f", request.fingerprint()).put("o", request.operation()).put("q", request.id());
    }
    if (add != null) {
      content.put("l", add.limit()).put("s", add.size());
    }
    return OpaqueText.seal(SCOPE, content.build());
  }

  static Ticket open(Object subject, String text) {
    if (text.isBlank()) {
      throw new InvalidInputException(
          subject
              + ": the ticket is empty. A touch or an erase that ends as unknown has none; repeat it",
          null);
    }
    try {
      Attributes content = OpaqueText.open(SCOPE, text);
      Attributes first = content.get("k", Attributes.class);
      boolean adds = content.get("d") != null;
      DecidingVersion deciding =
          new DecidingVersion(
              key(first), first.number("n"), content.text(adds ? "d" : "c"), first.number("m"));
      List<Result> results = new ArrayList<>();
      for (Value value : content.get("r", Value.ListOf.class).values()) {
        Attributes result = (Attributes) value;
        Marker.Answer answer = Marker.Answer.valueOf(result.text("a"));
        results.add(new Result(key(result), answer, result.number("n"), deciding.commitId()));
      }
      RequestId request =
          content.get("q") == null
              ? null
              : new RequestId(
                  RequestId.checkId(subject, content.text("q")),
                  content.text("f"),
                  content.get("o") == null ? "" : content.text("o"));
      Ticket ticket =
          new Ticket(
              deciding,
              results,
              request,
              adds
                  ? new AddSearch(deciding, content.number("l"), (int) content.number("s"))
                  : null);
      if (!ticket.isSound()) {
        throw new IllegalArgumentException("no write has such a ticket");
      }
      return ticket;
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new InvalidInputException(
          subject
              + ": the ticket is damaged ("
              + e.getMessage()
              + "), or is another kind of handle's; settle it where it was made",
          e);
    }
  }

  /** Returns the write's records. */
  List<RecordKey> keys() {
    return results.stream().map(Result::key).toList();
  }

  private boolean isSound() {
    List<RecordKey> keys = keys();
    return keys.size() <= Sizes.MAX_TRANSACTION_ITEMS
        && Set.copyOf(keys).size() == keys.size()
        && keys.contains(deciding.key())
        && deciding.number() > 0
        && deciding.hint() >= 0
        && (add == null || (keys.size() == 1 && isSound(add)))
        && results.stream().allMatch(result -> result.version() >= 0);
  }

  private boolean isSound(AddSearch search) {
    return search.limit() >= deciding.number()
        && search.limit() - deciding.number() < MAX_SEARCHED
        && search.size() < MAX_SEARCHED
        && place() >= 0
        && place() < search.size();
  }

  /** Returns the add's place in its entry, from 0. */
  long place() {
    return results.get(0).version() - deciding.number();
  }

  private static Attributes seal(Result result) {
    return seal(result.key()).put("n", result.version()).put("a", result.answer().name()).build();
  }

  private static Attributes.Builder seal(RecordKey key) {
    return Attributes.builder(4)
        .put("i", key.id())
        .put("k", key.kind().name())
        .put("p", key.name())
        .put("t", key.type());
  }

  private static RecordKey key(Attributes sealed) {
    return new RecordKey(
        RecordKey.Kind.valueOf(sealed.text("k")),
        sealed.text("t"),
        sealed.text("i"),
        sealed.text("p"));
  }
}
