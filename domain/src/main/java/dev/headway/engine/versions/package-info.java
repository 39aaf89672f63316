/** Reads and deletes one record's version items. */
@NullMarked
package dev.headway.engine.versions;

import org.jspecify.annotations.NullMarked;
