package dev.headway.dynamodb;

import dev.headway.contract.StorageContract;
import dev.headway.port.Storage;
import org.junit.jupiter.api.AfterEach;

/** The contract on a server, with every request held to the documented IAM policy. */
abstract class DynamoDbContract extends StorageContract {
  private final Setup setup;
  private TestTable table;

  DynamoDbContract(Setup setup) {
    this.setup = setup;
  }

  @Override
  protected Storage newStorage() {
    table = new TestTable(setup);
    table.network = new IamPolicy();
    return table.storage(table.client);
  }

  @AfterEach
  void dropTable() {
    table.close();
  }

  @Override
  protected boolean hasTransactions() {
    return !setup.server.lacksTransactions();
  }

  /** Dynalite has no streams. */
  @Override
  protected Storage withStream(Storage storage) {
    return setup.server.lacksTransactions()
        ? storage
        : ((DynamoDbStorage) storage).withStream(table.streams());
  }
}
