/** Conversations as the chat memory of LangChain4j. */
@NullMarked
package dev.headway.langchain4j;

import org.jspecify.annotations.NullMarked;
