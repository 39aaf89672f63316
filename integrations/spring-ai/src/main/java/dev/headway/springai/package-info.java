/** Conversations as the chat memory of Spring AI. */
@NullMarked
package dev.headway.springai;

import org.jspecify.annotations.NullMarked;
