/** Lists all of one type by a paced scan of the table. */
@NullMarked
package dev.headway.engine.listing;

import org.jspecify.annotations.NullMarked;
