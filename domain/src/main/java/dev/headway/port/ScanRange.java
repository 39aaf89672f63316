package dev.headway.port;

/**
 * The items that a {@linkplain VersionStore#items scan} is to return.
 *
 * @param kind records, timelines or conversations
 * @param type their type's name
 * @param history whether a record's version items are wanted beside its head
 * @param segment which part of the store, from 0
 * @param segments how many parts it is cut into
 */
public record ScanRange(
    RecordKey.Kind kind, String type, boolean history, int segment, int segments) {}
