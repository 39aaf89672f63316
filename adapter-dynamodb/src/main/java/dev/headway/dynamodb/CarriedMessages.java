package dev.headway.dynamodb;

import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The last part of a {@link Carry}: messages at their first revision, each against the head's
 * newest stamp.
 */
final class CarriedMessages {
  private CarriedMessages() {}

  static void pack(BinaryWriter out, List<StoredMessage> messages, StoredVersion newest) {
    out.count(messages.size());
    for (StoredMessage message : messages) {
      out.count(message.number());
      out.signed(message.time().toEpochMilli() - newest.time().toEpochMilli());
      out.signed(message.commitNumber() - newest.number());
      out.text(message.commitId().equals(newest.commitId()) ? "" : message.commitId());
      out.count(message.number() - message.previous().number());
      out.count(message.previous().expiresAt());
      out.count(message.expiresAt());
      out.count(message.checkpoint());
      out.attributes(message.data());
    }
  }

  static List<StoredMessage> unpack(BinaryReader in, int count, StoredVersion newest) {
    List<StoredMessage> messages = new ArrayList<>();
    while (messages.size() < count) {
      long number = in.count();
      Instant time = newest.time().plusMillis(in.signed());
      long commitNumber = newest.number() + in.signed();
      String commitId = in.text();
      StoredMessage.Link previous = new StoredMessage.Link(number - in.count(), in.count());
      messages.add(
          new StoredMessage(
              newest.key(),
              number,
              time,
              commitNumber,
              commitId.isEmpty() ? newest.commitId() : commitId,
              previous,
              in.count(),
              1,
              in.count(),
              in.attributes()));
    }
    return messages;
  }
}
