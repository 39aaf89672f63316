package dev.headway.engine.codec;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.state.Attributes;
import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A write's typed change, as it is stored.
 *
 * <p>A change whose name the asked type does not have is either of another class, or of this one
 * before it was renamed. It is of another class if a class of that name still exists. If none is
 * found and the change could be the asked type's, reading it is refused.
 *
 * @param name the simple name of its class
 * @param className the binary name of its class, or empty if that is not stored
 * @param fields its content
 */
public record StoredChange(String name, String className, Attributes fields) {
  private static final int MAX_CACHED_NAMES = 256;

  /** For each asked type, the stored names that belong to other classes. */
  private static final ClassValue<Set<String>> OTHER_CLASSES =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          return ConcurrentHashMap.newKeySet();
        }
      };

  /** Returns the change if it is of that class, or of a member of that sealed interface. */
  public <C> Optional<C> as(Class<C> type) {
    Optional<Class<?>> named =
        members(type)
            .filter(member -> member.getSimpleName().equals(name))
            .findFirst()
            .or(() -> members(type).filter(this::hasName).findFirst());
    if (named.isPresent()) {
      return Optional.of(type.cast(decode(named.get())));
    }
    if (!isOfAnotherClass(type) && members(type).anyMatch(this::couldBe)) {
      throw new UnreadableStateException(
          ("the change %s is of no class that can be found, and may be a renamed %s. If so, give"
                  + " that class @FormerNames(\"%s\"); if not, skip it by its Note.changeName()")
              .formatted(name, type.getSimpleName(), name),
          null);
    }
    return Optional.empty();
  }

  private Object decode(Class<?> type) {
    return new CheckedCodec<>(RecordCodec.of("Codecs", type), any -> false)
        .decode("the change " + name, fields);
  }

  private boolean hasName(Class<?> type) {
    return TypeNames.of(type).contains(name);
  }

  private boolean isOfAnotherClass(Class<?> asked) {
    Set<String> cached = OTHER_CLASSES.get(asked);
    String key = name + " " + className;
    if (cached.contains(key)) {
      return true;
    }
    boolean found =
        exists(className, asked)
            || Stream.concat(Stream.of(asked), members(asked)).anyMatch(this::existsBeside);
    if (found && cached.size() < MAX_CACHED_NAMES) {
      cached.add(key);
    }
    return found;
  }

  /** Looks in the type's source file, its sealed families and its package. */
  private boolean existsBeside(Class<?> type) {
    return Stream.concat(Stream.of(type.getNestMembers()), relatives(type)).anyMatch(this::hasName)
        || exists(Place.pathOf(type.getPackageName(), name), type);
  }

  private boolean couldBe(Class<?> member) {
    if (!member.isRecord() && !member.isEnum()) {
      return false;
    }
    if (!className.isEmpty()
        && className
            .substring(0, Math.max(0, className.lastIndexOf('.')))
            .equals(member.getPackageName())) {
      return true;
    }
    if (member.isEnum()) {
      return decodesAs(member);
    }
    Set<String> stored = fields.toMap().keySet();
    List<String> declared =
        Stream.of(member.getRecordComponents()).map(RecordComponent::getName).toList();
    if (Collections.disjoint(stored, declared)) {
      return stored.isEmpty() && decodesAs(member);
    }
    return declared.containsAll(stored) || decodesAs(member);
  }

  private boolean decodesAs(Class<?> type) {
    try {
      return type.isInstance(decode(type));
    } catch (UnreadableStateException | InvalidInputException e) {
      return false;
    }
  }

  private static boolean exists(String binaryName, Class<?> beside) {
    try {
      Class.forName(binaryName, false, beside.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static Stream<Class<?>> relatives(Class<?> type) {
    return Stream.of(type.getInterfaces())
        .flatMap(parent -> Stream.concat(members(parent), relatives(parent)));
  }

  private static Stream<Class<?>> members(Class<?> type) {
    return type.isInterface() && type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(StoredChange::members)
        : Stream.of(type);
  }
}
