/** The change feed on AWS Lambda. */
@NullMarked
package dev.headway.lambda;

import org.jspecify.annotations.NullMarked;
