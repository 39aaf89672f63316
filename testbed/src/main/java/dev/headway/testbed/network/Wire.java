package dev.headway.testbed.network;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.retry.ClockSkew;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.utils.DateUtils;

/** An HTTP client that sends every request through a {@link Link}. */
final class Wire implements SdkHttpClient {
  private static final DateTimeFormatter SIGNING_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX", Locale.ROOT);

  private final SdkHttpClient real;
  private final Link link;

  Wire(SdkHttpClient real, Link link) {
    this.real = real;
    this.link = link;
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    return new Attempt(request);
  }

  @Override
  public String clientName() {
    return real.clientName();
  }

  @Override
  public void close() {
    real.close();
  }

  private final class Attempt implements ExecutableHttpRequest {
    private final HttpExecuteRequest original;
    private volatile @Nullable ExecutableHttpRequest sending;

    Attempt(HttpExecuteRequest original) {
      this.original = original;
    }

    @Override
    public HttpExecuteResponse call() throws IOException {
      String target = original.httpRequest().firstMatchingHeader("X-Amz-Target").orElse("");
      byte[] body = original.contentStreamProvider().orElseThrow().newStream().readAllBytes();
      Instant signedAt =
          Instant.from(
              SIGNING_TIME.parse(
                  original.httpRequest().firstMatchingHeader("X-Amz-Date").orElseThrow()));
      Reply reply =
          link.exchange(
              new Request(target.substring(target.indexOf('.') + 1), body, signedAt), this::send);
      SdkHttpResponse.Builder head =
          SdkHttpResponse.builder()
              .statusCode(reply.status)
              .putHeader("Content-Length", Integer.toString(reply.body.length));
      if (reply.date != null) {
        head.putHeader("Date", DateUtils.formatRfc822Date(reply.date));
      }
      return HttpExecuteResponse.builder()
          .response(head.build())
          .responseBody(AbortableInputStream.create(new ByteArrayInputStream(reply.body)))
          .build();
    }

    @Override
    public void abort() {
      ExecutableHttpRequest current = sending;
      if (current != null) {
        current.abort();
      }
    }

    private Reply send(Request request) throws IOException {
      SdkHttpRequest http =
          original.httpRequest().toBuilder()
              .putHeader("Content-Length", Integer.toString(request.body.length))
              .build();
      ExecutableHttpRequest call =
          real.prepareRequest(
              HttpExecuteRequest.builder()
                  .request(http)
                  .contentStreamProvider(ContentStreamProvider.fromByteArrayUnsafe(request.body))
                  .build());
      sending = call;
      HttpExecuteResponse response = call.call();
      try (InputStream in = response.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
        return new Reply(
            response.httpResponse().statusCode(),
            in.readAllBytes(),
            ClockSkew.getServerTime(response.httpResponse()).orElse(null));
      }
    }
  }
}
