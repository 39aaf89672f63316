package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.VersionStore;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;

/** Timeouts with the SDK's real HTTP clients, against a socket that stops answering. */
class StalledReplyTest {
  private static final Duration TIMEOUT = Duration.ofMillis(400);

  /** Far below the 30 s after which the socket gives up. */
  private static final Duration LATEST = Duration.ofSeconds(5);

  enum Stall {
    NONE,
    BEFORE_HEADERS,
    IN_BODY
  }

  private final CountDownLatch finished = new CountDownLatch(1);
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private volatile Stall stall = Stall.NONE;
  private HttpServer server;
  private Clients clients;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(handlers);
    server.start();
    clients = new Clients(URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
  }

  @AfterEach
  void stop() {
    finished.countDown();
    server.stop(0);
    handlers.shutdown();
    clients.close();
  }

  @ParameterizedTest
  @CsvSource({"BEFORE_HEADERS,false", "BEFORE_HEADERS,true", "IN_BODY,false", "IN_BODY,true"})
  void aReadThroughUrlConnectionEndsAtItsTimeout(Stall where, boolean firstRequest) {
    try (DynamoDbClient client =
        clients
            .aim(DynamoDbClient.builder().httpClientBuilder(UrlConnectionHttpClient.builder()))
            .build()) {
      VersionStore store = DynamoDbStorage.of(client, "stalls").versions();
      if (!firstRequest) {
        read(store, LATEST);
      }
      stall = where;
      long start = System.nanoTime();

      assertThatThrownBy(() -> read(store, TIMEOUT)).isInstanceOf(StoreUnavailableException.class);

      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(LATEST);
      stall = Stall.NONE;
      read(store, LATEST);
    }
  }

  @Test
  void theApacheClientStaysOnTheCallersThreadOnceItIsRecognized() {
    List<Thread> senders = new CopyOnWriteArrayList<>();
    Link noted =
        (request, next) -> {
          senders.add(Thread.currentThread());
          return next.send(request);
        };
    DynamoDbStorage storage = DynamoDbStorage.of(clients.open(noted, 1), "stalls");

    read(storage.versions(), LATEST);
    read(storage.withLayout(TableLayout.defaults()).versions(), LATEST);

    assertThat(senders).hasSize(2).endsWith(Thread.currentThread());
  }

  @Test
  void blockedRequestsTakeABoundedNumberOfDaemonThreads() {
    RequestTimeouts timeouts = new RequestTimeouts();
    GetItemRequest request =
        GetItemRequest.builder().overrideConfiguration(Table.once(Duration.ofMillis(2))).build();
    Set<Thread> blocked = ConcurrentHashMap.newKeySet();
    CompletableFuture<Void> release = new CompletableFuture<>();
    try {
      for (int i = 0; i < RequestTimeouts.MOST_THREADS + 50; i++) {
        assertThatThrownBy(
                () ->
                    timeouts.call(
                        request,
                        sent -> {
                          blocked.add(Thread.currentThread());
                          return release.join();
                        }))
            .isInstanceOf(ApiCallTimeoutException.class);
      }

      assertThat(blocked)
          .hasSizeBetween(1, RequestTimeouts.MOST_THREADS)
          .allMatch(Thread::isDaemon);
    } finally {
      release.complete(null);
    }
  }

  private static void read(VersionStore store, Duration timeout) {
    store.head(RecordKey.conversation("c1"), timeout);
  }

  private void answer(HttpExchange exchange) throws IOException {
    Stall where = stall;
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      waitIf(where == Stall.BEFORE_HEADERS);
      exchange.sendResponseHeaders(200, 2);
      exchange.getResponseBody().write('{');
      exchange.getResponseBody().flush();
      waitIf(where == Stall.IN_BODY);
      exchange.getResponseBody().write('}');
    }
  }

  private void waitIf(boolean stalls) throws IOException {
    try {
      if (stalls && !finished.await(1, TimeUnit.MINUTES)) {
        throw new IOException("the test did not finish");
      }
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
