/**
 * The command line. It reads states as they are stored, and so needs none of an application's
 * classes.
 */
@NullMarked
package dev.headway.cli;

import org.jspecify.annotations.NullMarked;
