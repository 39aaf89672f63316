/** Scans, audits and repairs. */
@NullMarked
package dev.headway.engine.maintenance;

import org.jspecify.annotations.NullMarked;
