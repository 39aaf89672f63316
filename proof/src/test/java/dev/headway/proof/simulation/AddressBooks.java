package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.records.Records;
import dev.headway.records.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A record whose newer type has renamed one field, and has another that the older one lacks, in a
 * list and in a map. A payee's label starts with its origin, and the newer type gives each payee
 * that it makes a proof that names that origin, so every state shows whether each field is with its
 * own value.
 */
final class AddressBooks {
  record OldPayee(String label) {}

  record OldBook(String name, List<OldPayee> payees, Map<String, OldPayee> byOrigin) {}

  record NewPayee(String label, Optional<String> proof) {}

  record NewBook(String fullName, List<NewPayee> payees, Map<String, NewPayee> byOrigin) {}

  private static final String ID = "only";
  private static final String NAME = "Ann";
  private static final String PROVEN = "new ";
  private static final int MOST = 4;

  private enum Edit {
    ADD,
    REMOVE,
    MOVE,
    RELABEL_BY_KEY,
    REPLACE,
    RELABEL,
    REVERT
  }

  private final Records<OldBook> older;
  private final Records<NewBook> newer;
  private final boolean isNewer;
  private final Tally tally;

  AddressBooks(Headway headway, boolean isNewer, Tally tally) {
    this.older = headway.records("BOOK", OldBook.class);
    this.newer =
        headway.records(
            "BOOK", Codecs.preparingRename(Codecs.of(NewBook.class), "name", "fullName"));
    this.isNewer = isNewer;
    this.tally = tally;
  }

  void create() {
    newer.create(ID, new NewBook(NAME, List.of(), Map.of()));
  }

  /** Makes one random write with this deployment's type. */
  void write(String token, RandomGenerator random) {
    Edit edit = Edit.values()[random.nextInt(Edit.values().length)];
    int place = random.nextInt(MOST);
    try {
      if (edit == Edit.REVERT) {
        (isNewer ? newer : older).revert(ID, random.nextInt(1, 8));
      } else if (isNewer) {
        NewPayee fresh = new NewPayee(PROVEN + token, Optional.of(PROVEN + token));
        UnaryOperator<NewPayee> relabel = payee -> new NewPayee(payee.label + '~', payee.proof);
        newer.update(
            ID,
            book ->
                new NewBook(
                    book.fullName,
                    edited(book.payees, edit, place, fresh, relabel),
                    edited(book.byOrigin, edit, token, fresh, relabel)));
      } else {
        OldPayee fresh = new OldPayee("old " + token);
        UnaryOperator<OldPayee> relabel = payee -> new OldPayee(payee.label + '~');
        older.update(
            ID,
            book ->
                new OldBook(
                    book.name,
                    edited(book.payees, edit, place, fresh, relabel),
                    edited(book.byOrigin, edit, token, fresh, relabel)));
        tally.count("an older type's write");
      }
    } catch (InvalidInputException e) {
      assertThat(!isNewer && (edit == Edit.REPLACE || edit == Edit.RELABEL))
          .as("%s is not refused: %s", edit, e)
          .isTrue();
      tally.count("refused for an unknown field");
    } catch (NotFoundException e) {
      assertThat(edit).isEqualTo(Edit.REVERT);
    }
  }

  /** Throws unless every version has each proof with its own payee. */
  void check() {
    List<Version<NewBook>> history = newer.history(ID).stream().toList();
    assertThat(history).isNotEmpty().allMatch(version -> NAME.equals(version.state().fullName));
    assertThat(
            history.stream()
                .map(Version::state)
                .flatMap(
                    book -> Stream.concat(book.payees.stream(), book.byOrigin.values().stream())))
        .allMatch(
            payee ->
                payee.proof.equals(
                    Optional.of(payee.label.replace("~", ""))
                        .filter(origin -> origin.startsWith(PROVEN))));
  }

  private static <P> List<P> edited(
      List<P> before, Edit edit, int place, P fresh, UnaryOperator<P> relabel) {
    List<P> payees = new ArrayList<>(before);
    int index = place % Math.max(1, payees.size());
    switch (payees.isEmpty()
        ? Edit.ADD
        : edit == Edit.ADD && payees.size() == MOST ? Edit.REMOVE : edit) {
      case ADD -> payees.add(index, fresh);
      case REMOVE -> payees.remove(index);
      case REPLACE -> payees.set(index, fresh);
      case RELABEL -> payees.set(index, relabel.apply(payees.get(index)));
      default -> Collections.rotate(payees, 1);
    }
    return payees;
  }

  private static <P> Map<String, P> edited(
      Map<String, P> before, Edit edit, String key, P fresh, UnaryOperator<P> relabel) {
    TreeMap<String, P> payees = new TreeMap<>(before);
    if (edit == Edit.RELABEL_BY_KEY) {
      payees.replaceAll((same, payee) -> relabel.apply(payee));
    } else if (edit == Edit.ADD) {
      if (payees.size() == MOST) {
        payees.pollFirstEntry();
      }
      payees.put(key, fresh);
    }
    return payees;
  }
}
