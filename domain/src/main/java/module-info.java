/** Versioned data on Amazon DynamoDB: the API, and the ports that adapters implement. */
@SuppressWarnings("module") // The adapters are built after this module.
module dev.headway {
  requires static org.jspecify;

  exports dev.headway;
  exports dev.headway.checks;
  exports dev.headway.codec;
  exports dev.headway.conversations;
  exports dev.headway.errors;
  exports dev.headway.events;
  exports dev.headway.feed;
  exports dev.headway.indexes;
  exports dev.headway.paging;
  exports dev.headway.port;
  exports dev.headway.records;
  exports dev.headway.scheduling;
  exports dev.headway.state;
  exports dev.headway.timelines;
  exports dev.headway.transactions;
  exports dev.headway.internal.encoding to
      dev.headway.dynamodb;
  exports dev.headway.internal.scalars to
      dev.headway.dynamodb,
      dev.headway.inmemory;
}
