package dev.headway.chatmemory.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.NewMessages;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the model sees after the application has changed the transcript through the inbox. */
public abstract class TranscriptContract<M> extends MemoryFixture<M> {
  protected TranscriptContract(Kit<M> kit) {
    super(kit);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 9, 41, 59, 60})
  void aDropShowsTheWindowOfThatTime(int keep) {
    List<M> all = after(kit.system("s"), kit.turns(1, 30));
    MemoryKey shorter = new MemoryKey("ann", "shorter");
    all.subList(0, keep).forEach(message -> memory.add(shorter, List.of(message)));
    addEach(all);

    inbox.dropAfter(conversation().id(), keep);
    assertThat(memory.get(ANN)).isEqualTo(memory.get(shorter));

    add(kit.assistant("again"));
    memory.add(shorter, List.of(kit.assistant("again")));
    assertThat(memory.get(ANN)).isEqualTo(memory.get(shorter));
  }

  @Test
  void aDropBringsAReplacedSystemMessageBack() {
    addEach(after(kit.system("old"), kit.turns(1, 30)));
    addEach(after(kit.system("new"), kit.turns(31, 31)));

    inbox.dropAfter(conversation().id(), 61);

    assertThat(memory.get(ANN))
        .contains(kit.system("old"), kit.assistant("a30"))
        .doesNotContain(kit.system("new"));
  }

  @Test
  void aDropOfResultsHidesTheirCall() {
    addEach(List.of(kit.user("q"), kit.call("c"), kit.result("c"), kit.assistant("a")));

    inbox.dropAfter(conversation().id(), 2);

    assertThat(memory.get(ANN)).isEqualTo(List.of(kit.user("q")));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void anErasedPartOfAToolExchangeHidesTheRest(int number) {
    addEach(
        List.of(
            kit.user("q"),
            kit.call("c", "d"),
            kit.result("c"),
            kit.result("d"),
            kit.assistant("a")));

    inbox.eraseMessage(conversation().id(), number);

    assertThat(memory.get(ANN)).isEqualTo(List.of(kit.user("q"), kit.assistant("a")));
  }

  @Test
  void anEraseKeepsACallThatAwaitsItsResult() {
    addEach(List.of(kit.user("q"), kit.user("r"), kit.call("c")));

    inbox.eraseMessage(conversation().id(), 1);
    assertThat(memory.get(ANN)).hasSize(2);
    add(kit.result("c"));

    assertThat(memory.get(ANN)).isEqualTo(List.of(kit.user("r"), kit.call("c"), kit.result("c")));
  }

  @Test
  void editsAndErasesShowAtOnce() {
    addEach(after(kit.system("s"), kit.turns(1, 20)));
    addEach(after(kit.system("s"), kit.turns(21, 21)));
    long last = conversation().messageCount();

    inbox.edit(conversation().id(), 1, old -> kit.system("edited"));
    inbox.edit(conversation().id(), last, old -> kit.assistant("edited"));
    inbox.eraseMessage(conversation().id(), last - 1);

    assertThat(memory.get(ANN))
        .contains(kit.system("edited"), kit.assistant("edited"))
        .doesNotContain(kit.user("q21"));
  }

  @Test
  void messagesThatWereImportedThroughTheInboxAreSeen() {
    String id = memory.transcripts().findOrStart(ANN, "Imported").id();
    inbox.postAll(id, NewMessages.of(after(kit.system("s"), kit.turns(1, 40))));

    assertThat(memory.get(ANN))
        .contains(kit.system("s"))
        .containsAll(kit.turns(39, 40))
        .hasSizeLessThan(7);
    addEach(kit.turns(41, 41));
    assertThat(memory.get(ANN))
        .contains(kit.system("s"))
        .containsAll(kit.turns(40, 41))
        .hasSizeLessThan(7);
  }

  @Test
  void aStreamedMessageIsSeenOnceItIsFinished() {
    add(kit.user("q"));
    try (MessageStream<M> stream = inbox.stream(conversation().id(), kit::assistant)) {
      stream.append("a");
      stream.flush();
      add(kit.user("r"));
      assertThat(memory.get(ANN)).isEqualTo(List.of(kit.user("q"), kit.user("r")));

      stream.finish();
    }

    assertThat(memory.get(ANN))
        .isEqualTo(List.of(kit.user("q"), kit.assistant("a"), kit.user("r")));
  }
}
