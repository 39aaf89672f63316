package dev.headway.testbed.network;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.Locale;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.utils.AttributeMap;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** Makes clients with the SDK's default retries, whose requests pass through a {@link Link}. */
public final class Clients implements AutoCloseable {
  private static final int STREAM_CONNECTIONS = 20;

  private final Queue<SdkAutoCloseable> open = new ConcurrentLinkedQueue<>();
  private final Consumer<AwsClientBuilder<?, ?>> target;

  /** Makes clients of that endpoint, with a fixed region and dummy credentials. */
  public Clients(URI endpoint) {
    this(
        builder -> {
          builder.endpointOverride(endpoint);
          builder.region(Region.US_EAST_1);
          builder.credentialsProvider(
              StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")));
        });
  }

  private Clients(Consumer<AwsClientBuilder<?, ?>> target) {
    this.target = target;
  }

  /** Makes clients of AWS itself, with the user's own credentials. */
  public static Clients ofAws(String region) {
    return new Clients(
        builder -> builder.region(Region.of(region.strip().toLowerCase(Locale.ROOT))));
  }

  /** Returns a new client with a pool of its own. */
  public DynamoDbClient open(Link link, int connections) {
    return open(link, connections, builder -> {});
  }

  /** Returns a new client with a pool of its own, and with other settings too. */
  public DynamoDbClient open(Link link, int connections, Consumer<DynamoDbClientBuilder> settings) {
    SdkHttpClient http = new Wire(apache(connections), link);
    DynamoDbClient client =
        aim(DynamoDbClient.builder().httpClient(http)).applyMutation(settings).build();
    open.add(client);
    open.add(http);
    return client;
  }

  /** Returns a new client of the streams, with a pool of its own. */
  public DynamoDbStreamsClient streams(Link link) {
    SdkHttpClient http = new Wire(apache(STREAM_CONNECTIONS), link);
    DynamoDbStreamsClient client = aim(DynamoDbStreamsClient.builder().httpClient(http)).build();
    open.add(client);
    open.add(http);
    return client;
  }

  /** Finds the SDK's Apache client by its service, since older SDKs have another one. */
  private static SdkHttpClient apache(int connections) {
    return ServiceLoader.load(SdkHttpService.class).stream()
        .filter(service -> service.type().getSimpleName().startsWith("Apache"))
        .findFirst()
        .orElseThrow()
        .get()
        .createHttpClientBuilder()
        .buildWithDefaults(
            AttributeMap.builder()
                .put(SdkHttpConfigurationOption.MAX_CONNECTIONS, connections)
                .build());
  }

  /** Points any service's client where these clients go. */
  public <B extends AwsClientBuilder<B, ?>> B aim(B builder) {
    target.accept(builder);
    return builder;
  }

  /**
   * Returns the client without per-request settings, so that the SDK resends even if asked not to.
   */
  public static DynamoDbClient withSdkRetries(DynamoDbClient client) {
    InvocationHandler strip =
        (proxy, method, args) -> {
          if (!(args[0] instanceof DynamoDbRequest request)) {
            return InvocationHandler.invokeDefault(proxy, method, args);
          }
          try {
            return method.invoke(
                client,
                request.toBuilder()
                    .overrideConfiguration(AwsRequestOverrideConfiguration.builder().build())
                    .build());
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        };
    return (DynamoDbClient)
        Proxy.newProxyInstance(
            Clients.class.getClassLoader(), new Class<?>[] {DynamoDbClient.class}, strip);
  }

  /** Closes every client made so far. */
  @Override
  public void close() {
    for (SdkAutoCloseable each = open.poll(); each != null; each = open.poll()) {
      each.close();
    }
  }
}
