package dev.headway.engine.outcome;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A ticket is not signed, so one that no write could have given is refused before any request. */
class TicketTest {
  private static final RecordKey KEY = new RecordKey("WALLET", "w0");

  static Stream<Ticket> sound() {
    return Stream.of(
        ofRecords(100),
        ofCommit(1, 0),
        ofAdd(10, 1, 0),
        ofAdd(10 + 4095, 4095, 4094),
        new Ticket(
            deciding(1), ofCommit(1, 1).results(), new RequestId("r1", "print", "update"), null));
  }

  static Stream<Ticket> unsound() {
    return Stream.of(
        ofRecords(101),
        ofCommit(0, 0),
        ofCommit(1, -1),
        ofAdd(9, 1, 0),
        ofAdd(10 + 4096, 1, 0),
        ofAdd(10, 4096, 0),
        ofAdd(10, 2, 2),
        ofAdd(10, 2, -1));
  }

  @ParameterizedTest
  @MethodSource("sound")
  void aTicketAtTheLimitsComesBackAsItWas(Ticket ticket) {
    assertThat(Ticket.open("WALLET", ticket.seal())).isEqualTo(ticket);
  }

  @ParameterizedTest
  @MethodSource("unsound")
  void aTicketBeyondThemIsDamaged(Ticket ticket) {
    assertThatThrownBy(() -> Ticket.open("WALLET", ticket.seal()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("no write has such a ticket");
  }

  private static Ticket ofRecords(int count) {
    return new Ticket(
        deciding(1),
        IntStream.range(0, count)
            .mapToObj(i -> applied(new RecordKey("WALLET", "w" + i), 1))
            .toList(),
        null,
        null);
  }

  private static Ticket ofCommit(long deciding, long version) {
    return new Ticket(deciding(deciding), List.of(applied(KEY, version)), null, null);
  }

  /** Returns the ticket of an add whose entry begins at version 10 if it lands at once. */
  private static Ticket ofAdd(long limit, int size, int place) {
    return new Ticket(
        deciding(10),
        List.of(applied(KEY, 10 + place)),
        null,
        new AddSearch(deciding(10), limit, size));
  }

  private static DecidingVersion deciding(long number) {
    return new DecidingVersion(KEY, number, "c", 0);
  }

  private static Result applied(RecordKey key, long version) {
    return new Result(key, Marker.Answer.APPLIED, version, "c");
  }
}
