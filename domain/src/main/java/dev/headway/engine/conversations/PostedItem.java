package dev.headway.engine.conversations;

import dev.headway.conversations.Posted;
import dev.headway.port.StoredMessage;
import java.util.Optional;

/**
 * A message that has been written.
 *
 * @param stored its item; empty if a repeated request id finds it gone
 */
record PostedItem<M>(Posted<M> posted, Optional<StoredMessage> stored) {}
