/**
 * The commit loop: it decides on queued writes, sends one commit for them and learns its outcome.
 */
@NullMarked
package dev.headway.engine.commit;

import org.jspecify.annotations.NullMarked;
