package dev.headway.springai;

import dev.headway.errors.InvalidInputException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the application who is calling, but only where its answer can be trusted. */
record CurrentOwner(@Nullable Supplier<@Nullable String> supplier) {
  private static final String NAME_IT =
      "pass memory.conversation(owner, id) to the request's advisors(...)";

  String get() {
    if (supplier == null) {
      throw refusal(
          "this call names no owner; " + NAME_IT + ", or build the memory with currentOwner(...)");
    }
    if (isInReactorPipeline()) {
      throw refusal(
          "the current owner is not asked for inside a Reactor pipeline, whose threads serve many users; "
              + NAME_IT
              + ", or memory.conversation(id) from the request's own thread");
    }
    String owner = supplier.get();
    if (owner == null || owner.isBlank()) {
      throw refusal("currentOwner(...) has named nobody; authenticate the caller, or " + NAME_IT);
    }
    return owner;
  }

  /**
   * Throws if the application can be asked, and names someone else. An id that has got out must not
   * reach its owner's memory.
   */
  void checkNotOther(String owner) {
    String current = supplier == null || isInReactorPipeline() ? null : supplier.get();
    if (current != null && !current.isBlank() && !current.equals(owner)) {
      throw refusal(
          "this call names another owner than currentOwner(...) does; name the owner anew for each request, or use a memory without currentOwner");
    }
  }

  /**
   * A pooled thread may have inherited or kept another user's thread-locals. The stack shows a
   * pipeline on any scheduler, which the thread's name or class does not.
   */
  private static boolean isInReactorPipeline() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith("reactor.core.")));
  }

  private static InvalidInputException refusal(String message) {
    return new InvalidInputException("chat memory: " + message, null);
  }
}
