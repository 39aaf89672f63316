/** What the chat memories of all frameworks share. */
@NullMarked
package dev.headway.chatmemory;

import org.jspecify.annotations.NullMarked;
