package dev.headway.dynamodb;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.internal.encoding.Delta;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * One attribute of a head: the newest version's stamp, and the carried versions, request ids and
 * messages. Each carried state is stored as its difference from the next newer one, so the current
 * state is never stored twice and a deposit takes about 20 bytes.
 *
 * @param newest the version that the head was written for
 * @param carried oldest first
 * @param carriedMarkers as on the head
 * @param carriedMessages likewise
 */
record Carry(
    @Nullable StoredVersion newest,
    List<StoredVersion> carried,
    List<Marker> carriedMarkers,
    List<StoredMessage> carriedMessages) {
  private static final int MAX_ENTRIES = 4096;
  private static final String WHOLE = "*";
  private static final int MAX_REPEATED_BYTES = 64 * 1024;
  private static final List<Marker.Answer> ANSWERS =
      List.of(Marker.Answer.APPLIED, Marker.Answer.UNCHANGED, Marker.Answer.REFUSED);
  private static final List<StoredVersion.Life> LIVES =
      List.of(StoredVersion.Life.LIVE, StoredVersion.Life.DELETED, StoredVersion.Life.ERASED);

  // A version's flags: its life, and which parts differ from the version packed before it.
  private static final int LIFE = 3;
  private static final int COMMIT = 4;
  private static final int NOTE = 8;
  private static final int EXPIRY = 16;
  private static final int STATE = 32;
  private static final int STATELESS = 64;

  /** Returns the attribute in its usual form. */
  static AttributeValue toBinary(RecordKey key, Head head) {
    return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(pack(key, head, head.state())));
  }

  /**
   * Returns the attribute for a head that other code reads as JSON, and may write. While it carries
   * versions, and unless the state is large, it does not rest on the head's state, so that they
   * survive such a write.
   */
  static AttributeValue toText(RecordKey key, Head head) {
    boolean whole = !head.carried().isEmpty() && head.state().bytes() <= MAX_REPEATED_BYTES;
    return Item.text(
        (whole ? WHOLE : "")
            + Base64.getEncoder()
                .encodeToString(pack(key, head, whole ? Attributes.EMPTY : head.state())));
  }

  /** Reads either form from a head that holds {@code state}. Damage is an illegal argument. */
  static Carry read(RecordKey key, Map<String, AttributeValue> item, Attributes state) {
    AttributeValue stored = item.get(Attribute.CARRY);
    if (stored == null || stored.s() == null) {
      return unpack(key, Item.bytes(item, Attribute.CARRY), state);
    }
    boolean whole = isWhole(item);
    Carry carry =
        unpack(
            key,
            Base64.getDecoder().decode(stored.s().substring(whole ? WHOLE.length() : 0)),
            whole ? Attributes.EMPTY : state);
    return new Carry(
        carry.newest == null ? null : carry.newest.withState(state),
        carry.carried,
        carry.carriedMarkers,
        carry.carriedMessages);
  }

  /** Returns whether the carried versions hold whatever has become of the head's state. */
  static boolean isWhole(Map<String, AttributeValue> item) {
    AttributeValue stored = item.get(Attribute.CARRY);
    return stored != null && stored.s() != null && stored.s().startsWith(WHOLE);
  }

  /** Packs a head's entries, the first against that state. */
  static byte[] pack(RecordKey key, Head head, Attributes state) {
    BinaryWriter out = new BinaryWriter();
    List<StoredVersion> versions = new ArrayList<>(head.carried());
    if (head.newest() != null) {
      versions.add(head.newest());
    }
    Collections.reverse(versions);
    out.count(versions.size());
    StoredVersion previous = origin(key, state);
    for (StoredVersion version : versions) {
      pack(out, version, previous);
      previous = version;
    }
    out.count(head.carriedMarkers().size());
    String commitId = "";
    for (Marker marker : head.carriedMarkers()) {
      out.text(marker.requestId());
      out.text(marker.fingerprint());
      out.count(ANSWERS.indexOf(marker.answer()));
      out.count(marker.version());
      out.text(marker.commitId().equals(commitId) ? "" : marker.commitId());
      out.attributes(marker.reason());
      commitId = marker.commitId();
    }
    if (!head.carriedMessages().isEmpty()) {
      CarriedMessages.pack(out, head.carriedMessages(), requireNonNull(head.newest()));
    }
    byte[] body = out.toBytes();
    return ByteBuffer.allocate(body.length + Integer.BYTES)
        .put(body)
        .putInt(checksum(body))
        .array();
  }

  /** Unpacks the attribute of a head that holds {@code state}. Damage is an illegal argument. */
  static Carry unpack(RecordKey key, byte[] packed, Attributes state) {
    byte[] body = Arrays.copyOf(packed, Math.max(0, packed.length - Integer.BYTES));
    if (body.length == 0 || ByteBuffer.wrap(packed).getInt(body.length) != checksum(body)) {
      throw new IllegalArgumentException("the checksum of " + Attribute.CARRY + " does not match");
    }
    BinaryReader in = new BinaryReader(body);
    Deque<StoredVersion> versions = new ArrayDeque<>();
    for (int left = entries(in); left > 0; left--) {
      versions.addFirst(unpack(in, versions.isEmpty() ? origin(key, state) : versions.getFirst()));
    }
    List<Marker> carriedMarkers = new ArrayList<>();
    String commitId = "";
    for (int left = entries(in); left > 0; left--) {
      String requestId = in.text();
      String fingerprint = in.text();
      Marker.Answer answer = ANSWERS.get((int) in.count());
      long version = in.count();
      String other = in.text();
      commitId = other.isEmpty() ? commitId : other;
      carriedMarkers.add(
          new Marker(key, requestId, fingerprint, answer, version, commitId, in.attributes()));
    }
    StoredVersion newest = versions.pollLast();
    List<StoredMessage> messages =
        newest == null || in.isAtEnd()
            ? List.of()
            : CarriedMessages.unpack(in, entries(in), newest);
    in.end();
    return new Carry(newest, List.copyOf(versions), carriedMarkers, messages);
  }

  /** Returns what the first version is packed against. */
  private static StoredVersion origin(RecordKey key, Attributes state) {
    return new StoredVersion(key, 0, Instant.EPOCH, "", state);
  }

  private static void pack(BinaryWriter out, StoredVersion version, StoredVersion previous) {
    boolean sameState = version.state().equals(previous.state());
    int flags =
        LIVES.indexOf(version.life())
            | (version.commitId().equals(previous.commitId()) ? 0 : COMMIT)
            | (version.note().equals(previous.note()) ? 0 : NOTE)
            | (version.expiresAt() == previous.expiresAt() ? 0 : EXPIRY)
            | (sameState ? 0 : version.state().size() == 0 ? STATELESS : STATE);
    out.count(flags);
    out.signed(version.number() - previous.number());
    out.signed(version.time().toEpochMilli() - previous.time().toEpochMilli());
    if ((flags & COMMIT) != 0) {
      out.text(version.commitId());
    }
    if ((flags & NOTE) != 0) {
      out.attributes(version.note());
    }
    if ((flags & EXPIRY) != 0) {
      out.count(version.expiresAt());
    }
    if ((flags & STATE) != 0) {
      Delta delta = Delta.between(previous.state(), version.state());
      out.attributes(delta.set());
      out.count(delta.removed().size());
      delta.removed().forEach(out::text);
    }
  }

  private static StoredVersion unpack(BinaryReader in, StoredVersion previous) {
    int flags = (int) in.count();
    long number = previous.number() + in.signed();
    Instant time = previous.time().plusMillis(in.signed());
    String commitId = (flags & COMMIT) == 0 ? previous.commitId() : in.text();
    Attributes note = (flags & NOTE) == 0 ? previous.note() : in.attributes();
    long expiresAt = (flags & EXPIRY) == 0 ? previous.expiresAt() : in.count();
    Attributes state = (flags & STATELESS) == 0 ? previous.state() : Attributes.EMPTY;
    if ((flags & STATE) != 0) {
      state =
          new Delta(in.attributes(), Stream.generate(in::text).limit(in.length()).toList())
              .applyTo(state);
    }
    return new StoredVersion(
        previous.key(), number, time, commitId, state, LIVES.get(flags & LIFE), note, expiresAt);
  }

  private static int entries(BinaryReader in) {
    int count = in.length();
    if (count > MAX_ENTRIES) {
      throw new IllegalArgumentException(Attribute.CARRY + " claims " + count + " entries");
    }
    return count;
  }

  private static int checksum(byte[] body) {
    CRC32C crc = new CRC32C();
    crc.update(body);
    return (int) crc.getValue();
  }
}
