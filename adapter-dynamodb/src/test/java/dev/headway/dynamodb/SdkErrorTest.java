package dev.headway.dynamodb;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.TimeBudget;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Reply;
import dev.headway.testbed.network.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Errors of signing, credentials, connecting and throttling, as the real SDK reports them. */
class SdkErrorTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final WriteOptions BRIEF =
      WriteOptions.defaults().withTimeout(Duration.ofMillis(600));

  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final AtomicInteger attempts = new AtomicInteger();

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {-20, 20})
  void aClockFarOffCostsOneRefusedRequest(int minutes) {
    table.network = counted(Faults.serverClockAhead(Duration.ofMinutes(minutes)));
    Records<Wallet> wallets = table.wallets(table.client);

    assertThat(wallets.get("w1")).isEmpty();
    assertThat(attempts).hasValue(2);
    assertThat(wallets.create("w1", Wallet.of(1)).number()).isEqualTo(1);
  }

  @Test
  void theClientsOtherSettingsHoldWhileItsRetriesAreOff() {
    List<String> seen = new ArrayList<>();
    ExecutionInterceptor interceptor =
        new ExecutionInterceptor() {
          @Override
          public void beforeTransmission(
              Context.BeforeTransmission context, ExecutionAttributes attributes) {
            seen.addAll(context.httpRequest().matchingHeaders("tenant"));
          }
        };
    MetricPublisher publisher =
        new MetricPublisher() {
          @Override
          public void publish(MetricCollection metrics) {
            seen.add("published");
          }

          @Override
          public void close() {}
        };
    DynamoDbClient client =
        table.clients.open(
            counted(Faults.refuse("ThrottlingException")),
            2,
            builder ->
                builder.overrideConfiguration(
                    settings ->
                        settings
                            .putHeader("tenant", "t1")
                            .addExecutionInterceptor(interceptor)
                            .addMetricPublisher(publisher)
                            .retryStrategy(RetryMode.STANDARD)));

    assertThat(failureOfARead(port(client)).kind()).isEqualTo(Failure.Kind.PASSING);
    assertThat(seen).containsExactly("t1", "published");
    assertThat(attempts).hasValue(1);
  }

  @Test
  void aWrongKeyIsNotRetried() {
    table.network =
        counted(
            (request, next) ->
                Reply.error(
                    400,
                    "InvalidSignatureException",
                    "The request signature we calculated does not match the signature you provided."));

    assertThatThrownBy(() -> table.wallets(table.client).get("w1"))
        .isInstanceOf(StoreRejectedException.class);
    assertThat(attempts).hasValue(1);
  }

  static Stream<Supplier<RuntimeException>> providerErrors() {
    return Stream.of(
        () -> SdkClientException.create("Unable to load credentials from any of the providers"),
        () -> SdkClientException.create("Failed to load credentials from IMDS."),
        () -> new IllegalStateException("Failed to refresh process-based credentials."),
        () -> new UncheckedIOException(new IOException("the token file is being replaced")),
        () ->
            AwsServiceException.builder()
                .statusCode(400)
                .numAttempts(3)
                .awsErrorDetails(
                    AwsErrorDetails.builder()
                        .serviceName("Sts")
                        .errorCode("IDPCommunicationError")
                        .build())
                .build());
  }

  @ParameterizedTest
  @MethodSource("providerErrors")
  void aFailureToLoadCredentialsSendsNothingAndPasses(Supplier<RuntimeException> error) {
    AtomicInteger failures = new AtomicInteger();
    Records<Wallet> wallets = warm(withCredentials(() -> failures.getAndDecrement() > 0, error));

    failures.set(2);
    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(2);
    assertThat(table.meter.requests()).containsEntry("UpdateItem", 1L).doesNotContainKey("GetItem");

    failures.set(Integer.MAX_VALUE);
    assertThatThrownBy(wallets.async().update("w1", deposit(1), BRIEF)::join)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("credentials");
    failures.set(0);
  }

  @ParameterizedTest
  @MethodSource("providerErrors")
  void credentialsThatFailAfterALostReplyDoNotHideIt(Supplier<RuntimeException> error) {
    Table resending =
        port(Clients.withSdkRetries(withCredentials(() -> attempts.get() > 0, error)));
    table.network =
        counted(Faults.loseReply())
            .onlyIf(Faults.first(1, request -> true))
            .then(Faults.refuse("ExpiredTokenException"));

    Failure failure = failureOfARead(resending);

    assertThat(failure.kind() == Failure.Kind.UNKNOWN || failure.resent()).isTrue();
  }

  static Stream<IOException> connectErrors() {
    return Stream.of(
        new UnknownHostException("injected"),
        new ConnectException("injected"),
        new NoRouteToHostException("injected"));
  }

  @ParameterizedTest
  @MethodSource("connectErrors")
  void aWriteThatNeverConnectedIsNotAnUnknownOutcome(IOException error) {
    Records<Wallet> wallets = warm(table.client);
    table.network = failWith(error);

    assertThatThrownBy(wallets.async().update("w1", deposit(1), BRIEF)::join)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasRootCause(error);
  }

  @Test
  void aFailedLookupOfAResendSaysNothingOfTheFirstAttempt() {
    Predicate<Request> first = Faults.first(1, request -> true);
    table.network =
        (request, next) ->
            (first.test(request)
                    ? Faults.loseReply()
                    : failWith(new UnknownHostException("injected")))
                .exchange(request, next);
    DynamoDbClient twice =
        table.clients.open(
            table.network,
            1,
            builder ->
                builder.overrideConfiguration(
                    override -> override.retryStrategy(retry -> retry.maxAttempts(2))));

    assertThat(failureOfARead(port(Clients.withSdkRetries(twice))).kind())
        .isEqualTo(Failure.Kind.UNKNOWN);
  }

  @Test
  void anUncheckedIoErrorAndAnExpiredTokenAreRetried() {
    Link unchecked =
        (request, next) -> {
          throw new UncheckedIOException(new IOException("injected"));
        };
    table.network =
        counted(
            unchecked
                .onlyIf(Faults.first(1, request -> true))
                .then(
                    Faults.refuse("ExpiredTokenException")
                        .onlyIf(Faults.first(1, request -> true))));

    assertThat(table.wallets(table.client).get("w1")).isEmpty();
    assertThat(attempts).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource({
    "ProvisionedThroughputExceededException,ThrottlingReasons",
    "RequestLimitExceeded,ThrottlingReasons",
    "ThrottlingException,throttlingReasons"
  })
  void aThrottledIndexIsNamed(String code, String field) {
    Records<Wallet> wallets = warm(table.client);
    Reply refusal = Reply.error(400, code);
    var body = refusal.json();
    body.putArray(field)
        .addObject()
        .put("reason", "IndexWriteKeyRangeThroughputExceeded")
        .put("resource", "arn:aws:dynamodb:us-east-1:123456789012:table/t/index/by-status");
    table.network = (request, next) -> refusal.with(body);

    assertThatThrownBy(wallets.async().update("w1", deposit(1), BRIEF)::join)
        .hasCauseInstanceOf(DeadlineExceededException.class)
        .hasMessageContainingAll(
            "index by-status of table " + table.name, "IndexWriteKeyRangeThroughputExceeded");
  }

  @Test
  void aThrottledTransactionGivesItsReason() {
    Reply refusal = Reply.cancelled(List.of("None", "ThrottlingError"));
    var body = refusal.json();
    body.withObject("/CancellationReasons/1")
        .put(
            "Message",
            "Throughput exceeds the current capacity for one or more global secondary indexes.");
    table.network = (request, next) -> refusal.with(body);
    Table port = port(table.client);

    assertThatThrownBy(
            () ->
                port.call(
                    "test",
                    () ->
                        port.client.transactWriteItems(
                            request -> request.overrideConfiguration(Table.once(TIMEOUT)))))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("global secondary indexes");
  }

  /** Returns a handle that has written {@code w1}, and has nothing left to send. */
  private Records<Wallet> warm(DynamoDbClient client) {
    Headway headway = table.open(table.storage(client));
    Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
    wallets.create("w1", Wallet.of(0));
    headway.flush();
    table.meter.reset();
    return wallets;
  }

  private DynamoDbClient withCredentials(BooleanSupplier fails, Supplier<RuntimeException> error) {
    AwsCredentialsProvider provider =
        () -> {
          if (fails.getAsBoolean()) {
            throw error.get();
          }
          return AwsBasicCredentials.create("dummy", "dummy");
        };
    Link network = (request, next) -> table.network.exchange(request, next);
    return table.clients.open(
        network.then(table.meter), 2, builder -> builder.credentialsProvider(provider));
  }

  private Table port(DynamoDbClient client) {
    return new Table(
        new ObservedClient(client, new StoreClock(InstantSource.system(), System::nanoTime)),
        table.name,
        TableLayout.defaults(),
        new Billing(null));
  }

  private static Failure failureOfARead(Table port) {
    return port.failure(
        (SdkException)
            catchThrowable(() -> port.ping("a test", new TimeBudget(TIMEOUT))).getCause());
  }

  private Link counted(Link link) {
    return (request, next) -> {
      attempts.incrementAndGet();
      return link.exchange(request, next);
    };
  }

  private static Link failWith(IOException error) {
    return (request, next) -> {
      throw error;
    };
  }
}
