/** Headway's storage on DynamoDB. */
@SuppressWarnings({
  "requires-automatic",
  "requires-transitive-automatic"
}) // The SDK has only names.
module dev.headway.dynamodb {
  requires transitive dev.headway;
  requires transitive software.amazon.awssdk.services.dynamodb;
  requires software.amazon.awssdk.awscore;
  requires software.amazon.awssdk.core;
  requires software.amazon.awssdk.http;
  requires software.amazon.awssdk.retries.api;
  requires software.amazon.awssdk.utils;
  requires static software.amazon.awssdk.enhanced.dynamodb;
  requires static org.jspecify;

  exports dev.headway.dynamodb;
}
