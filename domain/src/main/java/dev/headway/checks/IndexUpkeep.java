package dev.headway.checks;

/** Checks of index keys against their declaration. Both scan the whole table. */
public interface IndexUpkeep {
  /**
   * Finds the heads whose index keys differ from what the declaration gives now. It writes nothing.
   */
  ScanReport verifyIndexes(ScanOptions options);

  /**
   * Like {@link #verifyIndexes}, and puts each right with a conditional write that makes no
   * version. It also fills an index that was declared after the records were written. From then on,
   * an instance that starts without the declaration of one of these indexes cannot write a state
   * that the index would miss.
   */
  ScanReport repairIndexes(ScanOptions options);
}
