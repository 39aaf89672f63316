package dev.headway.lambda;

import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Converts the records of Lambda's events to the SDK's. */
final class EventRecords {
  private EventRecords() {}

  static software.amazon.awssdk.services.dynamodb.model.Record toSdk(
      DynamodbEvent.DynamodbStreamRecord record) {
    var given = record.getDynamodb();
    return software.amazon.awssdk.services.dynamodb.model.Record.builder()
        .dynamodb(
            copy ->
                copy.sequenceNumber(given.getSequenceNumber())
                    .streamViewType(given.getStreamViewType())
                    .approximateCreationDateTime(
                        given.getApproximateCreationDateTime() == null
                            ? null
                            : given.getApproximateCreationDateTime().toInstant())
                    .keys(item(given.getKeys()))
                    .oldImage(item(given.getOldImage()))
                    .newImage(item(given.getNewImage())))
        .build();
  }

  private static Map<String, AttributeValue> item(
      @Nullable
          Map<String, com.amazonaws.services.lambda.runtime.events.models.dynamodb.AttributeValue>
          given) {
    Map<String, AttributeValue> item = new HashMap<>();
    if (given != null) {
      given.forEach((name, value) -> item.put(name, value(value)));
    }
    return item;
  }

  private static AttributeValue value(
      com.amazonaws.services.lambda.runtime.events.models.dynamodb.AttributeValue given) {
    return AttributeValue.builder()
        .s(given.getS())
        .n(given.getN())
        .bool(given.getBOOL())
        .nul(given.getNULL())
        .ss(given.getSS())
        .ns(given.getNS())
        .b(given.getB() == null ? null : bytes(given.getB()))
        .bs(given.getBS() == null ? null : given.getBS().stream().map(EventRecords::bytes).toList())
        .l(given.getL() == null ? null : given.getL().stream().map(EventRecords::value).toList())
        .m(given.getM() == null ? null : item(given.getM()))
        .build();
  }

  private static SdkBytes bytes(ByteBuffer buffer) {
    return SdkBytes.fromByteBuffer(buffer);
  }
}
