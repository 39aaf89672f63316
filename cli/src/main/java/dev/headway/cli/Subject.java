package dev.headway.cli;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that say what a verb is about. */
final class Subject {
  /** What a type can be. */
  enum Kind {
    RECORD,
    TIMELINE,
    CONVERSATION
  }

  private static final String CONVERSATION = "CONVERSATION";

  @Option(
      names = "--type",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The type's name, such as WALLET; or CONVERSATION.")
  @Nullable String type;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      scope = ScopeType.INHERIT,
      description = "What the type is: record (the default), timeline or conversation.")
  @Nullable Kind kind;

  @Option(
      names = "--owner",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "A conversation's owner.")
  @Nullable String owner;

  String type() {
    if (type == null && kind != Kind.CONVERSATION) {
      throw new Exit(Exit.USAGE, "name the type with --type");
    }
    return type == null ? CONVERSATION : type;
  }

  Kind kind() {
    Kind found =
        kind != null
            ? kind
            : type().equals(CONVERSATION)
                    || (owner != null && type().equalsIgnoreCase(CONVERSATION))
                ? Kind.CONVERSATION
                : Kind.RECORD;
    Exit.check(
        found != Kind.CONVERSATION || type().equalsIgnoreCase(CONVERSATION),
        "conversations have no other --type than CONVERSATION");
    Exit.check(found == Kind.CONVERSATION || owner == null, "--owner is only for conversations");
    return found;
  }

  /** Returns the kind, which must be one of those that the verb has. */
  Kind kind(String verb, Kind... kinds) {
    Exit.check(
        List.of(kinds).contains(kind()),
        verb + " is not for a " + kind().name().toLowerCase(Locale.ROOT));
    return kind();
  }

  String owner() {
    if (owner == null) {
      throw new Exit(Exit.USAGE, "name the conversation's owner with --owner");
    }
    return owner;
  }

  /** Returns the error for something that is not there. */
  Exit notFound(String id, String what) {
    return new Exit(Exit.FINDINGS, type() + "#" + id + ": " + what + hint());
  }

  /** Returns what else to try if nothing was found. */
  String hint() {
    return kind == null && kind() == Kind.RECORD
        ? " (names are case-sensitive; for a timeline, add --kind timeline; for another layout, its flags)"
        : "";
  }
}
