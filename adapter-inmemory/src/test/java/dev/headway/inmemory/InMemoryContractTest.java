package dev.headway.inmemory;

import dev.headway.contract.StorageContract;
import dev.headway.port.Storage;

class InMemoryContractTest extends StorageContract {
  @Override
  protected Storage newStorage() {
    return InMemoryStorage.create();
  }

  @Override
  protected Storage withStream(Storage storage) {
    return ((InMemoryStorage) storage).withStream();
  }
}
