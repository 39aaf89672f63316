package dev.headway.dynamodb;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.Entry;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Versions, request markers and messages as items. */
record EntryItems(TableLayout layout, Keys keys) {
  private static final String VERSION = "version";
  private static final String RECEIPT = "receipt";
  static final String REQUEST = "request";
  private static final String MESSAGE = "message";

  Map<String, AttributeValue> write(Entry entry) {
    Map<String, AttributeValue> item =
        entry instanceof StoredMessage message
            ? attributes(message)
            : entry instanceof Marker marker
                ? attributes(marker)
                : attributes((StoredVersion) entry);
    item.putAll(keys.entry(entry));
    return item;
  }

  /**
   * Returns the version in an item, whoever wrote it; empty if there is no item or its key is no
   * version's.
   */
  Optional<StoredVersion> version(RecordKey key, Map<String, AttributeValue> item) {
    OptionalLong number = item.isEmpty() ? OptionalLong.empty() : keys.versionNumber(key, item);
    if (number.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Item.parse(
            key,
            "version " + number.getAsLong(),
            () -> {
              Attributes state = Scales.fromItem(item, layout::reserves);
              if (!Item.isKind(item, VERSION) && !Item.isKind(item, RECEIPT)) {
                return new StoredVersion(key, number.getAsLong(), Instant.EPOCH, "", state);
              }
              return new StoredVersion(
                  key,
                  number.getAsLong(),
                  time(item),
                  Item.text(item, Attribute.COMMIT),
                  state,
                  StoredVersion.Life.valueOf(Item.text(item, Attribute.LIFE, "LIVE")),
                  Scales.fromMap(item.get(Attribute.NOTE)),
                  Item.number(item, layout.ttl(), 0));
            }));
  }

  /** Returns the marker in an item; empty if it is other code's. */
  Optional<Marker> marker(RecordKey key, Map<String, AttributeValue> item) {
    return Optional.of(item)
        .filter(found -> Item.isKind(found, REQUEST))
        .map(
            found ->
                Item.parse(
                    key,
                    "a request's marker",
                    () ->
                        new Marker(
                            key,
                            keys.sort(item).substring(keys.markerPrefix(key).length()),
                            Item.text(item, Attribute.FINGERPRINT, ""),
                            Marker.Answer.valueOf(Item.text(item, Attribute.ANSWER)),
                            Item.number(item, Attribute.VERSION),
                            Item.text(item, Attribute.COMMIT),
                            Scales.fromMap(item.get(Attribute.REASON)))));
  }

  /** Returns the message in an item; empty if it is other code's. */
  Optional<StoredMessage> message(RecordKey key, Map<String, AttributeValue> item) {
    OptionalLong number =
        Item.isKind(item, MESSAGE) ? keys.messageNumber(item) : OptionalLong.empty();
    return number.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Item.parse(
                key,
                "message " + number.getAsLong(),
                () ->
                    new StoredMessage(
                        key,
                        number.getAsLong(),
                        time(item),
                        Item.number(item, Attribute.COMMIT_NUMBER),
                        Item.text(item, Attribute.COMMIT),
                        new StoredMessage.Link(
                            Item.number(item, Attribute.PREVIOUS, number.getAsLong() - 1),
                            Item.number(item, Attribute.PREVIOUS_EXPIRY, 0)),
                        Item.number(item, layout.ttl(), 0),
                        Item.number(item, Attribute.REVISION),
                        Item.number(item, Attribute.CHECKPOINT, 0),
                        item.containsKey(Attribute.LIFE)
                            ? null
                            : Scales.fromItem(item, layout::reserves))));
  }

  private Map<String, AttributeValue> attributes(StoredVersion version) {
    String kind = version.key().kind() == RecordKey.Kind.CONVERSATION ? RECEIPT : VERSION;
    Map<String, AttributeValue> item =
        stamped(kind, version.state(), version.time(), version.commitId());
    if (version.life() != StoredVersion.Life.LIVE) {
      item.put(Attribute.LIFE, Item.text(version.life().name()));
    }
    if (version.note().size() > 0) {
      item.put(Attribute.NOTE, Scales.toMap(version.note()));
    }
    Item.putUnless(item, layout.ttl(), version.expiresAt(), 0);
    return item;
  }

  private Map<String, AttributeValue> attributes(StoredMessage message) {
    Map<String, AttributeValue> item =
        stamped(MESSAGE, message.data(), message.time(), message.commitId());
    item.put(Attribute.COMMIT_NUMBER, Item.number(message.commitNumber()));
    item.put(Attribute.REVISION, Item.number(message.revision()));
    if (message.content() == null) {
      item.put(Attribute.LIFE, Item.text(StoredVersion.Life.ERASED.name()));
    }
    Item.putUnless(item, Attribute.PREVIOUS, message.previous().number(), message.number() - 1);
    Item.putUnless(item, Attribute.PREVIOUS_EXPIRY, message.previous().expiresAt(), 0);
    Item.putUnless(item, layout.ttl(), message.expiresAt(), 0);
    Item.putUnless(item, Attribute.CHECKPOINT, message.checkpoint(), 0);
    return item;
  }

  private static Map<String, AttributeValue> attributes(Marker marker) {
    Map<String, AttributeValue> item = new HashMap<>();
    item.put(Attribute.KIND, Item.text(REQUEST));
    item.put(Attribute.ANSWER, Item.text(marker.answer().name()));
    item.put(Attribute.VERSION, Item.number(marker.version()));
    item.put(Attribute.COMMIT, Item.text(marker.commitId()));
    if (!marker.fingerprint().isEmpty()) {
      item.put(Attribute.FINGERPRINT, Item.text(marker.fingerprint()));
    }
    if (marker.reason().size() > 0) {
      item.put(Attribute.REASON, Scales.toMap(marker.reason()));
    }
    return item;
  }

  private static Map<String, AttributeValue> stamped(
      String kind, Attributes state, Instant time, String commitId) {
    Map<String, AttributeValue> item = Scales.toItem(state);
    item.put(Attribute.KIND, Item.text(kind));
    // A head of format 1 can carry a version from a clock beyond the year 9999.
    item.put(
        Attribute.TIME,
        Item.text(Timestamps.millis(time.isAfter(Timestamps.MAX) ? Timestamps.MAX : time)));
    item.put(Attribute.COMMIT, Item.text(commitId));
    return item;
  }

  private static Instant time(Map<String, AttributeValue> item) {
    return Timestamps.parse(Item.text(item, Attribute.TIME));
  }
}
