package dev.headway.state;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names components that a record once had. A write leaves them out, where it would otherwise keep
 * them as unknown fields. Earlier versions stay as they are.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Retired {
  /** Returns the names of the removed components. */
  String[] value();
}
