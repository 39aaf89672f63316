/** Applications that use Headway. */
@SuppressWarnings("requires-automatic")
module dev.headway.examples {
  requires dev.headway.dynamodb;
  requires dev.headway.inmemory;
  requires com.fasterxml.jackson.databind;
  requires micrometer.core;
  requires org.jspecify;
  requires org.slf4j;
  requires software.amazon.awssdk.auth;
  requires software.amazon.awssdk.awscore;
  requires software.amazon.awssdk.enhanced.dynamodb;
  requires software.amazon.awssdk.regions;

  // Headway reads the records by reflection, and so do Jackson and the Enhanced Client.
  opens dev.headway.examples;
}
