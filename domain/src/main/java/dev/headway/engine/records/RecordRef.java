package dev.headway.engine.records;

import dev.headway.engine.Engine;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.records.Ref;
import java.util.List;

/** A record with the handle that reads and writes it. */
public record RecordRef<T>(StoredRecords<T> records, RecordKey key) implements Ref<T> {
  @Override
  public String id() {
    return key.id();
  }

  /** Returns {@code ref}, if a handle of that instance made it. */
  public static <T> RecordRef<T> of(Ref<T> ref, Engine engine) {
    if (ref instanceof RecordRef<T> own && own.type().engine.equals(engine)) {
      return own;
    }
    throw new InvalidInputException(
        "record " + ref.id() + " belongs to another Headway instance than the transaction", null);
  }

  public RecordType<T> type() {
    return records.type;
  }

  /** Returns its place among a transaction's records. */
  public int indexIn(List<RecordKey> keys) {
    int index = keys.indexOf(key);
    if (index < 0) {
      throw new InvalidInputException(
          key + ": not among the transaction's records " + keys + "; name it up front", null);
    }
    return index;
  }
}
