package dev.headway.engine.write;

import dev.headway.port.Add;
import dev.headway.port.Addition;
import java.util.Map;

/**
 * An effect as an add, which can go into the head's journal without a commit.
 *
 * @param part the add, without its request id
 * @param limits where each of its attributes must lie afterwards
 */
public record Shortcut(Addition.Part part, Map<String, Add.Range> limits) {}
