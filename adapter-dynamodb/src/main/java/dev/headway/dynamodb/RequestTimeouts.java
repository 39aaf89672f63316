package dev.headway.dynamodb;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Holds one client's requests to their timeouts.
 *
 * <p>The SDK does that by aborting the request, but {@code url-connection-client} cannot be aborted
 * while it reads a reply: it blocks until its socket times out. So its requests run on another
 * thread, which the caller stops waiting for.
 *
 * <p>A {@code DynamoDbClient} does not tell which HTTP client it has, except in the {@code
 * User-Agent} header. Where {@code url-connection-client} is installed, requests change threads
 * until that header has named a client that aborts. Where it is not, they never do.
 */
final class RequestTimeouts {
  /**
   * A stalled request keeps its thread until its socket times out. Further requests wait for one.
   */
  static final int MOST_THREADS = 256;

  private static final Pattern ABORTING_CLIENT =
      Pattern.compile("\\bhttp[/#](Apache|AwsCommonRuntime)");
  private static final ThreadPoolExecutor THREADS =
      new ThreadPoolExecutor(
          0,
          MOST_THREADS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          RequestTimeouts::newThread);

  private enum HttpClient {
    NOT_SEEN,
    ABORTS,
    MAY_BLOCK
  }

  private volatile HttpClient httpClient =
      hasUrlConnectionClient() ? HttpClient.NOT_SEEN : HttpClient.ABORTS;

  /** Makes the request, and ends by the {@code apiCallTimeout} that it carries. */
  <Q extends AwsRequest, R> R call(Q request, Function<Q, R> operation) {
    AwsRequestOverrideConfiguration settings = request.overrideConfiguration().orElse(null);
    if (httpClient == HttpClient.ABORTS
        || settings == null
        || settings.apiCallTimeout().isEmpty()) {
      return operation.apply(request);
    }
    Q sent = httpClient == HttpClient.NOT_SEEN ? withUserAgentReader(request, settings) : request;
    return onAnotherThread(
        new FutureTask<>(() -> operation.apply(sent)), settings.apiCallTimeout().orElseThrow());
  }

  @SuppressWarnings("unchecked") // A request's builder builds the request's own type.
  private <Q extends AwsRequest> Q withUserAgentReader(
      Q request, AwsRequestOverrideConfiguration settings) {
    SdkPlugin reader =
        config ->
            config.overrideConfiguration(
                override -> override.addExecutionInterceptor(new UserAgentReader()));
    return (Q)
        request.toBuilder()
            .overrideConfiguration(settings.toBuilder().addPlugin(reader).build())
            .build();
  }

  private final class UserAgentReader implements ExecutionInterceptor {
    @Override
    public void beforeTransmission(
        Context.BeforeTransmission context, ExecutionAttributes attributes) {
      String agent = context.httpRequest().firstMatchingHeader("User-Agent").orElse("");
      httpClient = ABORTING_CLIENT.matcher(agent).find() ? HttpClient.ABORTS : HttpClient.MAY_BLOCK;
    }
  }

  private static <R> R onAnotherThread(FutureTask<R> task, Duration timeout) {
    long end = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
    try {
      start(task, end);
      return task.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw ApiCallTimeoutException.create(timeout.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw AbortedException.create("Thread was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException thrown
          ? thrown
          : SdkClientException.create(e.getMessage(), e);
    } finally {
      // The SDK does not send a request once its thread is interrupted.
      task.cancel(true);
    }
  }

  private static void start(Runnable task, long end) throws InterruptedException, TimeoutException {
    try {
      THREADS.execute(task);
    } catch (RejectedExecutionException allBusy) {
      if (!THREADS.getQueue().offer(task, end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        throw new TimeoutException();
      }
    }
  }

  /** A thread serves many callers, so it inherits no thread-local value from the first. */
  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "headway-request", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private static boolean hasUrlConnectionClient() {
    try {
      Class.forName(
          "software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient",
          false,
          RequestTimeouts.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }
}
