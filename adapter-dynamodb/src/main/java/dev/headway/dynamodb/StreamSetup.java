package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.StreamSpecification;
import software.amazon.awssdk.services.dynamodb.model.StreamViewType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** The stream that the change feed needs. */
final class StreamSetup {
  static final StreamSpecification BOTH_IMAGES =
      StreamSpecification.builder()
          .streamEnabled(true)
          .streamViewType(StreamViewType.NEW_AND_OLD_IMAGES)
          .build();

  private StreamSetup() {}

  /** Returns whether the table has a stream, or throws if that lacks an image. */
  static boolean isOn(Table table, TableDescription found) {
    StreamSpecification stream = found.streamSpecification();
    if (stream == null || !Boolean.TRUE.equals(stream.streamEnabled())) {
      return false;
    }
    checkImages(table, stream.streamViewType());
    return true;
  }

  static void checkImages(Table table, @Nullable StreamViewType view) {
    if (view != StreamViewType.NEW_AND_OLD_IMAGES) {
      throw new LayoutMismatchException(
          "the stream of table "
              + table.name
              + " has the view type "
              + view
              + ", and the change feed needs NEW_AND_OLD_IMAGES; turn the stream off and on again with that type, and point its other readers at the new one",
          null);
    }
  }
}
