package dev.headway.langchain4j;

import dev.headway.chatmemory.FieldReader;
import dev.headway.chatmemory.FieldWriter;
import dev.langchain4j.data.audio.Audio;
import dev.langchain4j.data.image.Image;
import dev.langchain4j.data.message.AudioContent;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.PdfFileContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.VideoContent;
import dev.langchain4j.data.pdf.PdfFile;
import dev.langchain4j.data.video.Video;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a message's texts and media. A lone text is a plain field, which is smaller.
 */
final class Contents {
  private Contents() {}

  static void write(FieldWriter message, List<Content> contents) {
    if (contents.size() == 1 && contents.get(0) instanceof TextContent text) {
      message.put("text", text.text());
    } else {
      message.parts("parts", contents, Contents::writePart);
    }
  }

  static List<Content> read(FieldReader message) {
    String text = message.text("text");
    return text == null
        ? message.parts("parts", Contents::readPart)
        : List.of(TextContent.from(text));
  }

  private static FieldWriter writePart(Content content) {
    if (content instanceof TextContent text) {
      return new FieldWriter().put("type", "text").put("text", text.text());
    } else if (content instanceof ImageContent part) {
      Image image = part.image();
      return medium("image", image.url(), image.base64Data(), image.mimeType())
          .put("revisedPrompt", image.revisedPrompt())
          .put("detail", part.detailLevelSpecified() ? part.detailLevel().name() : null);
    } else if (content instanceof AudioContent part) {
      Audio audio = part.audio();
      return medium("audio", audio.url(), audio.base64Data(), audio.mimeType())
          .put("bytes", audio.binaryData());
    } else if (content instanceof VideoContent part) {
      return medium(
          "video", part.video().url(), part.video().base64Data(), part.video().mimeType());
    } else if (content instanceof PdfFileContent part) {
      return medium(
          "pdf", part.pdfFile().url(), part.pdfFile().base64Data(), part.pdfFile().mimeType());
    }
    throw new IllegalArgumentException(
        content.getClass().getName() + " is no text, image, audio, video or PDF; use one of those");
  }

  private static FieldWriter medium(
      String type, @Nullable URI url, @Nullable String base64, @Nullable String mimeType) {
    return new FieldWriter()
        .put("type", type)
        .put("url", url == null ? null : url.toString())
        .put("base64", base64)
        .put("mimeType", mimeType);
  }

  private static Content readPart(FieldReader part) {
    String type = part.required("type", String.class);
    URI url = Optional.ofNullable(part.text("url")).map(URI::create).orElse(null);
    String base64 = part.text("base64");
    String mimeType = part.text("mimeType");
    return switch (type) {
      case "text" -> TextContent.from(part.text("text"));
      case "image" -> {
        Image image =
            Image.builder()
                .url(url)
                .base64Data(base64)
                .mimeType(mimeType)
                .revisedPrompt(part.text("revisedPrompt"))
                .build();
        String detail = part.text("detail");
        yield detail == null
            ? new ImageContent(image)
            : new ImageContent(image, ImageContent.DetailLevel.valueOf(detail));
      }
      case "audio" ->
          new AudioContent(
              Audio.builder()
                  .url(url)
                  .base64Data(base64)
                  .mimeType(mimeType)
                  .binaryData(part.value("bytes", byte[].class))
                  .build());
      case "video" ->
          new VideoContent(Video.builder().url(url).base64Data(base64).mimeType(mimeType).build());
      case "pdf" ->
          new PdfFileContent(
              PdfFile.builder().url(url).base64Data(base64).mimeType(mimeType).build());
      default ->
          throw new IllegalArgumentException(
              "the content type '" + type + "' is unknown; upgrade headway-langchain4j");
    };
  }
}
