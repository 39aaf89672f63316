package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectNestedClass;

import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.Interceptor;
import dev.headway.contract.PortCall;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CheckpointCall;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.FenceCall;
import dev.headway.contract.PortCall.MarkedClaimCall;
import dev.headway.contract.PortCall.NextUploadCall;
import dev.headway.contract.PortCall.PartCall;
import dev.headway.contract.PortCall.PurgeCall;
import dev.headway.contract.PortCall.PutCall;
import dev.headway.contract.PortCall.ReportsCall;
import dev.headway.contract.PortCall.ScanCall;
import dev.headway.contract.PortCall.TouchCall;
import dev.headway.contract.PortCall.TrimCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.PortRequest;
import dev.headway.contract.StorageContract;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.port.Summary;
import dev.headway.port.Trim;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** The contract kit, against adapters that each break one duty. */
class BrokenAdapterTest {
  private static final Duration ANY = Duration.ofSeconds(1);

  static class Broken extends StorageContract {
    static PortHandler defect;
    static boolean transactions;

    @Override
    protected Storage newStorage() {
      return new InterceptedStorage(InMemoryStorage.create(HistoryMode.AFTER_UPDATE), defect);
    }

    @Override
    protected boolean hasTransactions() {
      return transactions;
    }
  }

  static Stream<Arguments> defects() {
    AtomicInteger commits = new AtomicInteger();
    return Stream.of(
        defect(
            "v1",
            "forgets what a head carries",
            CommitCall.class,
            call ->
                call.proceedWith(
                    rebuilt(
                        call,
                        commit ->
                            new Commit(
                                commit.key(),
                                commit.base(),
                                withoutCarried(commit.next()),
                                commit.entries(),
                                commit.messages(),
                                commit.activity(),
                                commit.whileIdle())))),
        defect(
            "v2",
            "ignores the condition",
            CommitCall.class,
            call ->
                call.proceedWith(
                    rebuilt(
                        call,
                        commit ->
                            new Commit(
                                commit.key(),
                                call.real().versions().head(commit.key(), ANY),
                                commit.next(),
                                commit.entries(),
                                commit.messages(),
                                commit.activity(),
                                commit.whileIdle())))),
        defect(
            "v3",
            "commits records one by one",
            CommitCall.class,
            call ->
                call.args().commits().stream()
                    .map(commit -> call.proceedWith(new CommitCall(List.of(commit))))
                    .reduce((first, last) -> last)
                    .orElseThrow()),
        defect(
            "v4",
            "reports a lost reply as a conflict",
            CommitCall.class,
            call -> {
              var result = call.proceed();
              return commits.incrementAndGet() % 9 == 0
                  ? new CommitResult.Conflict(Map.of(), false)
                  : result;
            }),
        defect(
            "v5",
            "reads where it should claim",
            ClaimCall.class,
            call -> call.real().versions().head(call.args().key(), ANY).claimed()),
        defect(
            "v6",
            "orders v10 before v2",
            VersionsCall.class,
            call -> reordered(call.proceed(), Comparator.comparing(item -> "v" + item.number()))),
        defect(
            "v7",
            "drops a page",
            VersionsCall.class,
            call -> new Slice<>(call.proceed().items(), null)),
        defect(
            "v8",
            "hides unprocessed items",
            WriteCall.class,
            call -> call.proceedWith(new WriteCall(call.args().entries().subList(0, 1)))),
        defect(
            "v9",
            "overwrites a report",
            PutCall.class,
            call -> {
              call.real().versions().delete(List.of(call.args().report().id()), ANY);
              return call.proceed();
            }),
        defect(
            "v10",
            "orders times as Instant.toString does",
            ReportsCall.class,
            call ->
                reordered(
                    call.proceed(), Comparator.comparing(item -> item.place().time().toString()))),
        defect(
            "v12",
            "scans one page only",
            ScanCall.class,
            call -> new Slice<>(call.proceed().items(), null)),
        defect(
            "c1",
            "lets activity go back",
            TouchCall.class,
            call -> {
              Summary seen =
                  new Summary(call.real().versions().head(call.args().key(), ANY).state());
              return seen.isVisibleTo(call.args().owner())
                  && call.real()
                      .conversations()
                      .resetActivity(call.args().key(), seen, call.args().time(), ANY);
            }),
        defect("c2", "revives a deleted conversation", TouchCall.class, BrokenAdapterTest::revive),
        defect("c6", "purges nothing", PurgeCall.class, call -> true),
        defect(
            "c1",
            "commits whatever the activity",
            CommitCall.class,
            call ->
                call.proceedWith(
                    rebuilt(
                        call,
                        commit ->
                            new Commit(
                                commit.key(),
                                commit.base(),
                                commit.next(),
                                commit.entries(),
                                commit.messages(),
                                commit.activity(),
                                false)))),
        defect(
            "c2",
            "revives an idle conversation",
            TouchCall.class,
            call ->
                call.proceedWith(
                    new TouchCall(
                        call.args().key(), call.args().owner(), call.args().time(), Instant.MIN))),
        defect(
            "c4",
            "lets a late message replace its item",
            WriteCall.class,
            call -> {
              call.real()
                  .versions()
                  .delete(call.args().entries().stream().map(Entry::id).toList(), ANY);
              return call.proceed();
            }),
        defect(
            "c7",
            "takes any checkpoint",
            CheckpointCall.class,
            call -> {
              call.real().versions().delete(List.of(call.args().message().id()), ANY);
              return call.real().versions().write(List.of(call.args().message()), ANY).isEmpty();
            }),
        defect(
            "c8",
            "cuts a part short",
            PartCall.class,
            call -> call.proceed().map(data -> Arrays.copyOf(data, 65_536))),
        defect(
            "c9",
            "finds only the first upload",
            NextUploadCall.class,
            call -> call.proceed().filter(any -> call.args().after().isEmpty())),
        addsIgnoring(
            "j1a",
            "the commit id",
            (add, head) ->
                seeing(
                    add,
                    withToken(
                        add.seen(),
                        head.token().commitId(),
                        add.seen().token().turn(),
                        add.seen().token().lastAdd()))),
        addsIgnoring(
            "j1a",
            "the turn",
            (add, head) ->
                seeing(
                    add,
                    withToken(
                        add.seen(),
                        add.seen().token().commitId(),
                        head.token().turn(),
                        add.seen().token().lastAdd()))),
        addsIgnoring(
            "j1b",
            "the newest version seen",
            (add, head) ->
                seeing(
                    add,
                    withToken(
                        add.seen(),
                        add.seen().token().commitId(),
                        add.seen().token().turn(),
                        head.token().lastAdd()))),
        addsIgnoring(
            "j1c",
            "the limit",
            (add, head) ->
                new Add(add.key(), add.seen(), add.addition(), Long.MAX_VALUE, add.ranges())),
        addsIgnoring(
            "j1d",
            "its own entry",
            (add, head) ->
                head.journal().find(add.addition().commitId()).isEmpty()
                    ? add
                    : sending(add, "again", add.addition().parts())),
        addsIgnoring(
            "j1d",
            "its request ids",
            (add, head) ->
                add.isNewTo(head)
                    ? add
                    : sending(
                        add,
                        add.addition().commitId(),
                        add.addition().parts().stream()
                            .map(
                                part ->
                                    new Addition.Part(
                                        part.amounts(), part.note(), part.retention(), "", ""))
                            .toList())),
        addsIgnoring(
            "j1e",
            "the ranges",
            (add, head) -> new Add(add.key(), add.seen(), add.addition(), add.limit(), Map.of())),
        defect(
            "j1b",
            "commits whoever owns the newest version",
            CommitCall.class,
            call ->
                call.proceedWith(
                    rebuilt(
                        call,
                        commit ->
                            new Commit(
                                commit.key(),
                                withToken(
                                    commit.base(),
                                    commit.base().token().commitId(),
                                    commit.base().token().turn(),
                                    call.real()
                                        .versions()
                                        .head(commit.key(), ANY)
                                        .token()
                                        .lastAdd()),
                                commit.next(),
                                commit.entries())))),
        defect(
            "j2",
            "trims whatever is in front",
            TrimCall.class,
            call -> {
              Trim trim = call.args().trim();
              return call.proceedWith(
                  new TrimCall(
                      new Trim(
                          trim.key(), call.real().versions().head(trim.key(), ANY), trim.count())));
            }),
        defect(
            "j3",
            "reads where it should fence",
            FenceCall.class,
            call -> call.real().versions().head(call.args().key(), ANY)),
        defect(
            "j4",
            "leaves no mark",
            MarkedClaimCall.class,
            call -> call.real().versions().claim(call.args().key(), ANY)));
  }

  @ParameterizedTest(name = "{0} catches an adapter that {1}")
  @MethodSource("defects")
  void eachDefectIsCaughtByItsDuty(String duty, String description, PortHandler defect)
      throws ClassNotFoundException {
    assertThat(
            failures(
                defect,
                true,
                Map.of(
                        'v',
                        "VersionStoreDuties",
                        'c',
                        "ConversationIndexDuties",
                        'j',
                        "JournalStoreDuties")
                    .get(duty.charAt(0))))
        .anyMatch(test -> test.startsWith(duty + "_"));
  }

  @Test
  void aSoundAdapterPassesUnlessItDeniesTransactionsThatItHas() throws ClassNotFoundException {
    assertThat(failures(PortHandler.PROCEED, true, "VersionStoreDuties")).isEmpty();
    assertThat(failures(PortHandler.PROCEED, true, "JournalStoreDuties")).isEmpty();
    assertThat(failures(PortHandler.PROCEED, false, "VersionStoreDuties"))
        .singleElement()
        .asString()
        .startsWith("v3_");
  }

  private static List<String> failures(PortHandler defect, boolean transactions, String group)
      throws ClassNotFoundException {
    Broken.defect = defect;
    Broken.transactions = transactions;
    Class<?> duties = Class.forName(StorageContract.class.getName() + "$" + group);
    Events tests =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectNestedClass(List.of(Broken.class), duties))
            .execute()
            .testEvents();
    assertThat(tests.finished().count()).isGreaterThan(5);
    return tests.failed().map(event -> event.getTestDescriptor().getDisplayName()).toList();
  }

  private static boolean revive(PortRequest<TouchCall, Boolean> call) {
    RecordKey key = call.args().key();
    Head head = call.real().versions().head(key, ANY);
    Head revived = head.claimed().withState(head.state().with(Summary.STATUS, null));
    if (new Summary(head.state()).status() == Summary.Status.DELETED) {
      call.real().versions().commit(List.of(new Commit(key, head, revived, List.of())), ANY);
    }
    return call.proceed();
  }

  private static <T, P> Slice<T, P> reordered(Slice<T, P> slice, Comparator<T> order) {
    return new Slice<>(slice.items().stream().sorted(order).toList(), slice.resume());
  }

  private static CommitCall rebuilt(
      PortRequest<CommitCall, CommitResult> call, UnaryOperator<Commit> change) {
    return new CommitCall(call.args().commits().stream().map(change).toList());
  }

  /**
   * Returns an adapter that fits an add to the stored head, so that one clause of its condition
   * always holds.
   */
  private static Arguments addsIgnoring(
      String duty, String clause, BiFunction<Add, Head, Add> fitted) {
    return defect(
        duty,
        "adds without regard to " + clause,
        AddCall.class,
        call ->
            call.proceedWith(
                new AddCall(
                    fitted.apply(
                        call.args().add(),
                        call.real().versions().head(call.args().add().key(), ANY)))));
  }

  private static Add seeing(Add add, Head seen) {
    return new Add(add.key(), seen, add.addition(), add.limit(), add.ranges());
  }

  private static Add sending(Add add, String commitId, List<Addition.Part> parts) {
    return new Add(
        add.key(),
        add.seen(),
        new Addition(commitId, add.addition().time(), parts),
        add.limit(),
        add.ranges());
  }

  private static Head withToken(Head head, String commitId, long turn, String lastAdd) {
    return new Head(
        new Head.Token(head.latest(), commitId, turn, lastAdd),
        head.newest(),
        head.floor(),
        head.expiring(),
        head.indexed(),
        head.carried(),
        head.carriedMarkers(),
        head.carriedMessages(),
        head.foreign(),
        head.journal());
  }

  private static Head withoutCarried(Head head) {
    return new Head(
        head.token(),
        head.newest(),
        head.floor(),
        head.expiring(),
        head.indexed(),
        List.of(),
        List.of());
  }

  private static <C extends PortCall<R>, R> Arguments defect(
      String duty, String description, Class<C> method, Interceptor<C, R> defect) {
    return Arguments.of(duty, description, PortHandler.PROCEED.with(method, defect));
  }
}
