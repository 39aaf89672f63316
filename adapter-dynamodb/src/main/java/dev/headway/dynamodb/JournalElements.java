package dev.headway.dynamodb;

import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.port.Addition;
import dev.headway.port.Retention;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A journal as a list attribute. An entry is its request ids as strings and then the rest as one
 * binary value, so that a condition can ask for either. Equal entries give equal elements.
 */
final class JournalElements {
  private static final int ID_BYTES = 12;

  // An add's flags: which parts differ from the add before it, and what it has of a request id.
  private static final int AMOUNTS = 1;
  private static final int NOTE = 2;
  private static final int RETENTION = 4;
  private static final int REQUEST_ID = 8;
  private static final int FINGERPRINT = 16;
  private static final int LAST = 32;

  private static final Addition.Part ORIGIN =
      new Addition.Part(Attributes.EMPTY, Attributes.EMPTY, Retention.ALL, "", "");

  private JournalElements() {}

  /** Returns all the elements of one entry. */
  static List<AttributeValue> of(Addition addition) {
    return Stream.concat(
            addition.requestIds().stream().map(Item::text), Stream.of(binary(addition)))
        .toList();
  }

  /** Returns the last of them. */
  static AttributeValue binary(Addition addition) {
    BinaryWriter out = new BinaryWriter();
    out.signed(addition.time().toEpochMilli());
    Addition.Part before = ORIGIN;
    for (int i = 0; i < addition.parts().size(); i++) {
      pack(out, addition.parts().get(i), before, i == addition.parts().size() - 1);
      before = addition.parts().get(i);
    }
    byte[] rest = out.toBytes();
    return AttributeValue.fromB(
        SdkBytes.fromByteArrayUnsafe(
            ByteBuffer.allocate(ID_BYTES + rest.length)
                .put(Base64.getUrlDecoder().decode(addition.commitId()))
                .put(rest)
                .array()));
  }

  /** Returns the entries on a head. Damage is an illegal argument. */
  static List<Addition> read(Map<String, AttributeValue> item) {
    AttributeValue journal = item.get(Attribute.JOURNAL);
    if (journal == null) {
      return List.of();
    }
    List<Addition> additions = new ArrayList<>(journal.l().size());
    Deque<String> requestIds = new ArrayDeque<>();
    for (AttributeValue element : journal.l()) {
      if (element.s() != null) {
        requestIds.add(element.s());
      } else {
        check(element.b() != null);
        additions.add(unpack(element.b().asByteArrayUnsafe(), requestIds));
        check(requestIds.isEmpty());
      }
    }
    check(
        requestIds.isEmpty()
            && !additions.isEmpty()
            && additions
                .get(additions.size() - 1)
                .commitId()
                .equals(Item.text(item, Attribute.LAST_ADD)));
    return additions;
  }

  private static void pack(
      BinaryWriter out, Addition.Part part, Addition.Part before, boolean last) {
    int flags =
        (part.amounts().equals(before.amounts()) ? 0 : AMOUNTS)
            | (part.note().equals(before.note()) ? 0 : NOTE)
            | (part.retention().equals(before.retention()) ? 0 : RETENTION)
            | (part.requestId().isEmpty() ? 0 : REQUEST_ID)
            | (part.fingerprint().isEmpty() ? 0 : FINGERPRINT)
            | (last ? LAST : 0);
    out.count(flags);
    if ((flags & AMOUNTS) != 0) {
      out.attributes(part.amounts());
    }
    if ((flags & NOTE) != 0) {
      out.attributes(part.note());
    }
    if ((flags & RETENTION) != 0) {
      out.count(part.retention().maxVersions() % Long.MAX_VALUE);
      out.count(part.retention().maxAgeMillis());
    }
    if ((flags & FINGERPRINT) != 0) {
      out.text(part.fingerprint());
    }
  }

  private static Addition unpack(byte[] packed, Deque<String> requestIds) {
    BinaryReader in = new BinaryReader(Arrays.copyOfRange(packed, ID_BYTES, packed.length));
    Instant time = Instant.ofEpochMilli(in.signed());
    List<Addition.Part> parts = new ArrayList<>(1);
    Addition.Part part = ORIGIN;
    for (int flags = 0; (flags & LAST) == 0; parts.add(part)) {
      flags = (int) in.count();
      check((flags & REQUEST_ID) == 0 || !requestIds.isEmpty());
      part =
          new Addition.Part(
              (flags & AMOUNTS) == 0 ? part.amounts() : amounts(in),
              (flags & NOTE) == 0 ? part.note() : in.attributes(),
              (flags & RETENTION) == 0 ? part.retention() : retention(in),
              (flags & REQUEST_ID) == 0 ? "" : requestIds.remove(),
              (flags & FINGERPRINT) == 0 ? "" : in.text());
    }
    in.end();
    return new Addition(
        Base64.getUrlEncoder().encodeToString(Arrays.copyOf(packed, ID_BYTES)), time, parts);
  }

  private static Attributes amounts(BinaryReader in) {
    Attributes amounts = in.attributes();
    amounts.forEach((name, amount) -> check(amount instanceof Value.Num));
    return amounts;
  }

  private static Retention retention(BinaryReader in) {
    long versions = in.count();
    return new Retention(versions == 0 ? Long.MAX_VALUE : versions, in.count());
  }

  private static void check(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException(Attribute.JOURNAL + " has been changed by other code");
    }
  }
}
