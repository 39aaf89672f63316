package dev.headway.inmemory;

import dev.headway.contract.StorageContract;
import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;

class InMemoryTransactionContractTest extends StorageContract {
  @Override
  protected Storage newStorage() {
    return InMemoryStorage.create(HistoryMode.TRANSACTION);
  }

  @Override
  protected Storage withStream(Storage storage) {
    return ((InMemoryStorage) storage).withStream();
  }
}
