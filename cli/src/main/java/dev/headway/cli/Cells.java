package dev.headway.cli;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.Posted;
import dev.headway.records.Difference;
import dev.headway.records.Note;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import dev.headway.timelines.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What tables show of Headway's types. */
final class Cells {
  static final String[] VERSION = {"VERSION", "TIME", "STATUS", "WHO", "WHY", "STATE"};
  static final String[] REPORT = {"TIME", "STATE"};
  static final String[] MESSAGE = {"MESSAGE", "TIME", "REVISION", "CONTENT"};

  private static final String NONE = "-";

  private Cells() {}

  static List<?> of(Version<Attributes> version) {
    return List.of(
        version.number(),
        version.time(),
        version.status(),
        version.note().author().orElse(NONE),
        why(version.note()),
        version.status() == Version.Status.ERASED ? NONE : Json.text(version.state()));
  }

  static List<?> of(Report<Attributes> report) {
    return List.of(report.time(), Json.text(report.state()));
  }

  static List<?> of(Posted<Attributes> message) {
    return List.of(
        message.number(),
        message.time(),
        message.revision() + (message.finished() ? "" : ", unfinished"),
        message.message().map(Json::text).orElse("(erased)"));
  }

  static List<?> of(Difference difference) {
    return List.of(
        difference.path(),
        difference.before().map(Json::text).orElse(NONE),
        difference.after().map(Json::text).orElse(NONE));
  }

  /** Returns the name and the value of each field of a version, a report or a conversation. */
  static Map<String, Object> fields(Object found) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (found instanceof Version<?> version) {
      fields.put("id", version.id());
      fields.put("version", version.number());
      fields.put("status", version.status());
      if (version.status() != Version.Status.PRUNED) {
        fields.put("time", version.time());
        fields.put("who", version.note().author().orElse(NONE));
        fields.put("why", why(version.note()));
        addAll(
            fields,
            "state.",
            version.status() == Version.Status.ERASED
                ? Attributes.EMPTY
                : (Attributes) version.state());
      }
    } else if (found instanceof Report<?> report) {
      fields.put("id", report.id());
      fields.put("time", report.time());
      addAll(fields, "state.", (Attributes) report.state());
    } else if (found instanceof Conversation conversation) {
      fields.put("id", conversation.id());
      fields.put("title", conversation.title());
      fields.put("preview", conversation.preview());
      fields.put("messages", conversation.messageCount());
      fields.put("last activity", conversation.lastActivity());
      fields.put("archived", conversation.archived());
      addAll(fields, "attributes.", conversation.attributes());
    }
    return fields;
  }

  private static void addAll(Map<String, Object> fields, String prefix, Attributes values) {
    values.forEach((name, value) -> fields.put(prefix + name, Json.text(value)));
  }

  private static String why(Note note) {
    return Stream.of(
            note.reason(),
            note.changeName().map(name -> name + note.changeFields().map(Json::text).orElse("")))
        .flatMap(Optional::stream)
        .reduce((reason, change) -> reason + "; " + change)
        .orElse(NONE);
  }
}
