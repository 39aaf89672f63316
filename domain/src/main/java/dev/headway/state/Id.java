package dev.headway.state;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the components of a record, or the fields of a class, that tell it from others. Stored
 * fields that this deployment does not know stay with the value that has the same id, wherever it
 * moves and however it is edited. A value with another id gets none of them.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Id {}
