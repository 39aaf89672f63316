package dev.headway.jackson;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.Posted;
import dev.headway.feed.FeedChange;
import dev.headway.paging.Page;
import dev.headway.records.Difference;
import dev.headway.records.Note;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import dev.headway.state.Value;
import dev.headway.timelines.Report;
import dev.headway.timelines.ReportChange;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.module.SimpleModule;

/**
 * Writes Headway's types as plain JSON. A state is written by the mapper that has this module. What
 * is absent, such as the state of an erased version, is null; times are ISO-8601 in UTC; and stored
 * numbers keep every digit.
 */
public final class HeadwayModule extends SimpleModule {
  /**
   * Names an attribute of a writer. If it is set, versions, reports, messages and changes begin
   * with it as their {@code type}.
   */
  public static final String TYPE = "dev.headway.type";

  /** Creates the module. */
  public HeadwayModule() {
    super("headway");
    addSerializer(Value.class, new StoredValueSerializer());
    typed(Version.class, HeadwayModule::version);
    typed(
        Report.class,
        (Report<?> report, Fields out) ->
            out.put("id", report.id()).time("time", report.time()).put("state", report.state()));
    typed(Posted.class, HeadwayModule::message);
    typed(Conversation.class, HeadwayModule::conversation);
    typed(VersionChange.class, HeadwayModule::versionChange);
    typed(ReportChange.class, HeadwayModule::reportChange);
    typed(ConversationChange.class, HeadwayModule::conversationChange);
    plain(
        Note.class,
        (Note note, Fields out) ->
            out.put("author", note.author())
                .put("reason", note.reason())
                .put("changeName", note.changeName())
                .put("change", note.changeFields()));
    plain(
        Difference.class,
        (Difference difference, Fields out) ->
            out.put("path", difference.path())
                .putIfPresent("before", difference.before())
                .putIfPresent("after", difference.after()));
    plain(
        Page.class,
        (Page<?> page, Fields out) -> out.put("items", page.items()).put("cursor", page.cursor()));
  }

  private static void version(Version<?> version, Fields out) {
    boolean pruned = version.status() == Version.Status.PRUNED;
    out.put("id", version.id())
        .put("number", version.number())
        .time("time", pruned ? null : version.time())
        .put("status", version.status().name())
        .put("state", pruned || version.status() == Version.Status.ERASED ? null : version.state())
        .put("note", version.note());
  }

  private static void message(Posted<?> message, Fields out) {
    out.put("number", message.number())
        .time("time", message.time())
        .put("revision", message.revision())
        .put("finished", message.finished())
        .put("message", message.message());
  }

  private static void conversation(Conversation conversation, Fields out) {
    out.put("id", conversation.id())
        .put("owner", conversation.owner())
        .put("title", conversation.title())
        .put("preview", conversation.preview())
        .put("messageCount", conversation.messageCount())
        .time("lastActivity", conversation.lastActivity())
        .put("archived", conversation.archived())
        .put("attributes", conversation.attributes());
  }

  private static void versionChange(VersionChange<?> change, Fields out) {
    version(change.version(), out);
    change(change, out.put("before", change.before()));
  }

  private static void reportChange(ReportChange<?> change, Fields out) {
    change(
        change,
        out.put("id", change.id())
            .time("time", change.time())
            .put("reportId", change.reportId())
            .put("removed", change.state().isEmpty())
            .put("state", change.state()));
  }

  private static void conversationChange(ConversationChange<?> change, Fields out) {
    Optional<? extends Posted<?>> message = change.message();
    change(
        change,
        out.put("id", change.conversationId())
            .put("owner", change.owner())
            .put("kind", change.kind().name())
            .put("number", change.number())
            .put("lastNumber", change.lastNumber())
            .time("time", message.map(Posted::time).orElse(null))
            .put("revision", message.map(Posted::revision))
            .put("finished", message.map(Posted::finished))
            .put("message", message.flatMap(Posted::message)));
  }

  private static void change(FeedChange change, Fields out) {
    out.put("changeId", change.changeId()).put("replayed", change.replayed());
  }

  private <T> void typed(Class<? super T> type, BiConsumer<T, Fields> fields) {
    this.<T>plain(
        type,
        (value, out) ->
            fields.accept(
                value,
                out.putIfPresent("type", Optional.ofNullable(out.context().getAttribute(TYPE)))));
  }

  @SuppressWarnings("unchecked") // A generic type's class stands for all its parameterizations.
  private <T> void plain(Class<? super T> type, BiConsumer<T, Fields> fields) {
    addSerializer((Class<T>) type, Fields.serializer(fields));
  }
}
