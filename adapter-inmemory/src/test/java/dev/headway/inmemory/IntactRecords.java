package dev.headway.inmemory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.junit.jupiter.api.extension.Extension;

/**
 * Lets PIT mutate a record that has a {@code @Nullable} component. The JVM damages such a class
 * when it redefines it, so that any test fails or the JVM crashes, and PIT would count both as
 * caught. This hides a mutant's type annotations from the JVM. Nothing reads them at run time.
 */
public final class IntactRecords implements Extension {
  private static final String ANNOTATIONS = "RuntimeVisibleTypeAnnotations";

  static {
    try {
      Class.forName("org.pitest.boot.HotSwapAgent")
          .getMethod("addTransformer", ClassFileTransformer.class)
          .invoke(null, new Transformer());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this extension works only under PIT", e);
    }
  }

  private static final class Transformer implements ClassFileTransformer {
    /** The JVM skips an attribute whose name it does not know. */
    @Override
    public byte[] transform(
        ClassLoader loader,
        String name,
        Class<?> redefined,
        ProtectionDomain domain,
        byte[] bytes) {
      return redefined == null || !redefined.isRecord()
          ? null
          : new String(bytes, ISO_8859_1)
              .replace(ANNOTATIONS, "x".repeat(ANNOTATIONS.length()))
              .getBytes(ISO_8859_1);
    }
  }
}
