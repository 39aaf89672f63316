package dev.headway.state;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the simple names that a record or an enum had before, so that what was stored under them
 * can be read: a write's change, or a member of a sealed interface.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface FormerNames {
  /** Returns the earlier simple names. */
  String[] value();
}
