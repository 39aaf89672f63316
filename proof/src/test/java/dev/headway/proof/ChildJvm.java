package dev.headway.proof;

import java.nio.file.Path;
import java.util.stream.Stream;

/** Starts a class of the tests in a JVM of its own. */
public final class ChildJvm {
  /** The exit code of a process that SIGKILL has ended. */
  public static final int KILLED = 128 + 9;

  private ChildJvm() {}

  public static ProcessBuilder of(Class<?> main, String... args) {
    return new ProcessBuilder(
        Stream.concat(
                Stream.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Xmx128m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    main.getName()),
                Stream.of(args))
            .toList());
  }
}
