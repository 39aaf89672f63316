/** The change feed on the Kinesis Client Library, for a fleet that shares the shards. */
@NullMarked
package dev.headway.kinesis;

import org.jspecify.annotations.NullMarked;
