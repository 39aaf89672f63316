/** Writes of several records. */
@NullMarked
package dev.headway.engine.transactions;

import org.jspecify.annotations.NullMarked;
