package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Parts;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.port.Entry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.state.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds and removes the uploads that no message or version names, as a crash leaves them.
 *
 * @param key the conversation
 * @param concerns tells whose uploads to look at: the conversation's own, or an artifact's
 */
record UploadSweep(Engine engine, RecordKey key, Predicate<RecordKey> concerns) {
  /** Returns them. Some may be under way. */
  List<Upload> find() {
    return unnamed(stored().filter(upload -> concerns.test(upload.key())).toList());
  }

  /**
   * Removes them, once a fence keeps any commit from naming one (rule 16), and returns how many
   * there were.
   */
  int remove() {
    List<Upload> suspects = find();
    if (suspects.isEmpty()) {
      return 0;
    }
    engine.run(key, Change.of(this::fence), engine.timing().deadline());
    // An artifact's head can appear after its conversation's. A claim waits for that transaction to
    // end.
    suspects.stream()
        .map(Upload::key)
        .distinct()
        .filter(owner -> !owner.equals(key))
        .forEach(
            artifact ->
                engine.request(
                    artifact,
                    engine.timing().deadline(),
                    timeout -> engine.store().claim(artifact, timeout)));
    List<Upload> left = unnamed(suspects);
    new Parts(engine).delete(left);
    return left.size();
  }

  /** Returns all the conversation's uploads, read as they are consumed. */
  Stream<Upload> stored() {
    return Stream.iterate(next(""), Optional::isPresent, upload -> next(upload.orElseThrow().id()))
        .map(Optional::orElseThrow);
  }

  private Optional<Upload> next(String after) {
    return engine.request(
        key,
        engine.timing().deadline(),
        timeout -> engine.conversations().nextUpload(key, after, timeout));
  }

  private Effect fence(Draft draft) {
    StoredVersion live = draft.live();
    if (live == null) {
      return new Effect.Keep();
    }
    Summary summary = new Summary(live.state());
    return ConversationStep.of(
        summary.with(
            Summary.UPLOAD_FENCES, Value.Num.of(summary.number(Summary.UPLOAD_FENCES) + 1)),
        engine.timing());
  }

  private List<Upload> unnamed(List<Upload> uploads) {
    Set<Upload> left = new LinkedHashSet<>(uploads);
    uploads.stream()
        .map(Upload::key)
        .distinct()
        .forEach(
            owner ->
                entries(owner)
                    .forEach(
                        entry ->
                            Manifest.of(entry)
                                .ifPresent(manifest -> left.remove(manifest.upload()))));
    return List.copyOf(left);
  }

  private Stream<? extends Entry> entries(RecordKey owner) {
    if (owner.equals(key)) {
      return new MessageSequence(engine, key, deadline -> engine.head(key, deadline)).all();
    }
    return new VersionSequence(engine, owner).all();
  }
}
