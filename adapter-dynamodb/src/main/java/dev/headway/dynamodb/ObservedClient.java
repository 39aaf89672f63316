package dev.headway.dynamodb;

import java.util.function.Function;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTimeToLiveRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTimeToLiveResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateTimeToLiveRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateTimeToLiveResponse;

/**
 * The caller's client, with every request of the library passing through {@link #send}. An
 * operation that is not listed here throws {@link UnsupportedOperationException}.
 */
final class ObservedClient implements DynamoDbClient {
  final StoreClock clock;
  private final DynamoDbClient client;
  private final RequestTimeouts timeouts = new RequestTimeouts();

  ObservedClient(DynamoDbClient client, StoreClock clock) {
    this.client = client;
    this.clock = clock;
  }

  private <Q extends DynamoDbRequest, R extends DynamoDbResponse> R send(
      Q request, Function<Q, R> operation) {
    StoreClock.Reading sent = clock.read();
    try {
      R response = timeouts.call(request, operation);
      clock.observe(sent, response.sdkHttpResponse(), true);
      return response;
    } catch (RuntimeException e) {
      RuntimeException error = LocalErrors.normalize(e);
      if (error instanceof AwsServiceException service && service.awsErrorDetails() != null) {
        clock.observe(sent, service.awsErrorDetails().sdkHttpResponse(), false);
      }
      throw error;
    }
  }

  @Override
  public GetItemResponse getItem(GetItemRequest request) {
    return send(request, client::getItem);
  }

  @Override
  public BatchGetItemResponse batchGetItem(BatchGetItemRequest request) {
    return send(request, client::batchGetItem);
  }

  @Override
  public QueryResponse query(QueryRequest request) {
    return send(request, client::query);
  }

  @Override
  public ScanResponse scan(ScanRequest request) {
    return send(request, client::scan);
  }

  @Override
  public PutItemResponse putItem(PutItemRequest request) {
    return send(request, client::putItem);
  }

  @Override
  public UpdateItemResponse updateItem(UpdateItemRequest request) {
    return send(request, client::updateItem);
  }

  @Override
  public DeleteItemResponse deleteItem(DeleteItemRequest request) {
    return send(request, client::deleteItem);
  }

  @Override
  public BatchWriteItemResponse batchWriteItem(BatchWriteItemRequest request) {
    return send(request, client::batchWriteItem);
  }

  @Override
  public TransactWriteItemsResponse transactWriteItems(TransactWriteItemsRequest request) {
    return send(request, client::transactWriteItems);
  }

  @Override
  public TransactGetItemsResponse transactGetItems(TransactGetItemsRequest request) {
    return send(request, client::transactGetItems);
  }

  @Override
  public CreateTableResponse createTable(CreateTableRequest request) {
    return send(request, client::createTable);
  }

  @Override
  public DescribeTableResponse describeTable(DescribeTableRequest request) {
    return send(request, client::describeTable);
  }

  @Override
  public UpdateTableResponse updateTable(UpdateTableRequest request) {
    return send(request, client::updateTable);
  }

  @Override
  public DescribeTimeToLiveResponse describeTimeToLive(DescribeTimeToLiveRequest request) {
    return send(request, client::describeTimeToLive);
  }

  @Override
  public UpdateTimeToLiveResponse updateTimeToLive(UpdateTimeToLiveRequest request) {
    return send(request, client::updateTimeToLive);
  }

  @Override
  public String serviceName() {
    return SERVICE_NAME;
  }

  /** Does nothing: the client stays the caller's. */
  @Override
  public void close() {}
}
