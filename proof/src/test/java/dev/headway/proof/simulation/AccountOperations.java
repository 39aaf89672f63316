package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.indexes.Key;
import dev.headway.proof.simulation.Node.Account;
import dev.headway.proof.simulation.Operation.Attempt;
import dev.headway.proof.simulation.Operation.Sight;
import dev.headway.proof.simulation.Operation.Told;
import dev.headway.records.Amounts;
import dev.headway.records.Decision;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import dev.headway.transactions.TransactionResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** Makes one random operation on the accounts, whose whole history is kept and can be replayed. */
final class AccountOperations {
  static final List<String> IDS = List.of("a", "b", "c");

  private final Operation operation;
  private final WriteOptions options;
  private final String id;
  private final String other;
  private final long amount;
  private final int number;
  private final boolean async;
  private final UsersCode code;

  AccountOperations(Operation operation, WriteOptions options, RandomGenerator random) {
    this.operation = operation;
    this.options = options.withReason(operation.token);
    int index = Math.max(0, random.nextInt(-2, IDS.size()));
    this.id = IDS.get(index);
    this.other = IDS.get((index + 1 + random.nextInt(IDS.size() - 1)) % IDS.size());
    this.amount = random.nextInt(1, 40);
    this.number = random.nextInt(1, 4);
    this.async = random.nextInt(3) == 0;
    this.code = new UsersCode(operation.token, other, random);
    operation.traces = 1;
    operation.settle = (node, ticket) -> node.accounts.settle(ticket);
  }

  void define() {
    switch (operation.kind) {
      case "create" ->
          write(
              node -> node.accounts.create(id, new Account(amount, operation.token), options),
              (version, before) -> live(last(before)).isEmpty() && has(version, amount));
      case "deposit" ->
          write(
              node ->
                  async
                      ? node.await(
                          code.continued(
                              node,
                              node.accounts
                                  .async()
                                  .update(id, code.around(node, add(amount)), options)))
                      : node.accounts.update(id, code.around(node, add(amount)), options),
              adds(amount));
      case "upsert" ->
          write(
              node ->
                  node.accounts.createOrUpdate(
                      id,
                      account -> add(amount).apply(account.orElse(new Account(0, ""))),
                      options),
              (version, before) -> has(version, live(last(before)).orElse(0L) + amount));
      case "add" -> addToCounter(amount);
      case "take" -> addToCounter(-amount);
      case "if-match" -> ifMatch();
      case "withdraw" -> withdraw();
      case "delete" ->
          write(
              node -> node.accounts.delete(id, options),
              (version, before) ->
                  version.status() == Version.Status.DELETED && live(last(before)).isPresent());
      case "restore" -> restore();
      case "revert" -> revert();
      case "transfer" -> transfer();
      case "get" ->
          read(
              (node, attempt) ->
                  node.accounts
                      .get(id)
                      .ifPresentOrElse(
                          version -> saw(attempt, version, false), () -> sawAbsent(attempt, id)));
      case "history" -> read(this::history);
      case "query" ->
          read(
              (node, attempt) ->
                  node.accounts
                      .query(Node.BY_BALANCE, Key.of("accounts"))
                      .page(2)
                      .items()
                      .forEach(version -> saw(attempt, version, false)));
      default -> throw new AssertionError(operation.kind);
    }
  }

  private void ifMatch() {
    AtomicLong expected = new AtomicLong();
    write(
        node -> {
          expected.compareAndSet(0, node.accounts.get(id).map(Version::number).orElse(1L));
          return node.accounts.update(id, add(amount), options.withExpectedVersion(expected.get()));
        },
        (version, before) ->
            version.number() == expected.get() + 1 && adds(amount).allows(version, before));
  }

  private void withdraw() {
    operation.rule =
        (version, before) ->
            adds(-amount).allows(version, before) && version.state().balance() >= 0;
    operation.call =
        refusable(
            (node, attempt) -> {
              Outcome<Account, String> outcome =
                  node.accounts.decide(
                      id,
                      String.class,
                      account ->
                          account.balance() < amount
                              ? Decision.refuse(account.writer())
                              : Decision.write(code.around(node, add(-amount)).apply(account)),
                      options);
              if (outcome instanceof Outcome.Refused<Account, String> refused) {
                refusedFor(attempt, refused.reason(), refused.replay());
              } else {
                saw(attempt, ((Outcome.Written<Account, String>) outcome).version(), true);
              }
            });
  }

  private void addToCounter(long change) {
    operation.rule =
        (version, before) ->
            adds(change).allows(version, before)
                && version.state().balance() >= 0
                && version.state().writer().equals(last(before).orElseThrow().state().writer());
    operation.call =
        refusable(
            (node, attempt) -> {
              Amounts<Account> amounts = node.balance.by(change);
              Outcome<Account, OutOfBounds> outcome =
                  async
                      ? node.await(node.accounts.async().add(id, amounts, options))
                      : node.accounts.add(id, amounts, options);
              if (outcome instanceof Outcome.Refused<Account, OutOfBounds> refused) {
                attempt.told = Told.REFUSED;
                attempt.replay = refused.replay();
                attempt.sights.add(
                    new Sight(
                        id,
                        0,
                        false,
                        stored ->
                            live(stored).filter(balance -> balance + change < 0).isPresent()));
              } else {
                saw(attempt, ((Outcome.Written<Account, OutOfBounds>) outcome).version(), true);
              }
            });
  }

  private void restore() {
    operation.rule =
        (version, before) ->
            last(before)
                .filter(
                    deleted ->
                        deleted.status() == Version.Status.DELETED
                            && deleted.state().equals(version.state()))
                .isPresent();
    operation.call =
        refusable(
            (node, attempt) -> {
              Version<Account> version = node.accounts.restore(id, options);
              boolean wrote = version.note().reason().orElseThrow().equals(operation.token);
              saw(attempt, version, wrote);
              attempt.told = wrote ? Told.APPLIED : Told.REFUSED;
            });
  }

  private void revert() {
    operation.rule =
        (version, before) ->
            live(last(before)).isPresent()
                && version.state().equals(before.get(number - 1).state());
    operation.call =
        (node, attempt) -> {
          try {
            saw(attempt, node.accounts.revert(id, number, options), true);
          } catch (NotFoundException noRecordOrNoVersion) {
            attempt.told = Told.NOT_APPLIED;
          }
        };
  }

  private void transfer() {
    operation.traces = 2;
    operation.settle = (node, ticket) -> node.headway.transactions().settle(ticket);
    operation.rule =
        (version, before) ->
            adds(version.id().equals(id) ? -amount : amount).allows(version, before)
                && version.state().balance() >= 0;
    operation.call =
        (node, attempt) -> {
          Ref<Account> from = node.accounts.ref(id);
          Ref<Account> to = node.accounts.ref(other);
          try {
            TransactionResult<String> result =
                node.headway
                    .transactions()
                    .run(
                        List.of(from, to),
                        String.class,
                        transaction -> {
                          if (transaction.get(from).balance() < amount) {
                            transaction.refuse(transaction.get(from).writer());
                          }
                          transaction.set(from, add(-amount).apply(transaction.get(from)));
                          transaction.set(to, add(amount).apply(transaction.get(to)));
                        },
                        options);
            attempt.told = Told.APPLIED;
            result
                .refusal()
                .ifPresentOrElse(
                    writer -> refusedFor(attempt, writer, result.replay()),
                    () ->
                        List.of(from, to).forEach(ref -> saw(attempt, result.version(ref), true)));
          } catch (NotFoundException e) {
            attempt.told = Told.NOT_APPLIED;
            sawAbsent(attempt, e.getMessage().startsWith("ACCOUNT#" + id) ? id : other);
          }
        };
  }

  private void history(Node node, Attempt attempt) {
    List<Version<Account>> page = node.accounts.history(id).newestFirst().page(8).items();
    for (int i = 0; i < page.size(); i++) {
      Version<Account> version = page.get(i);
      assertThat(version.number()).as("history has no gap").isEqualTo(page.get(0).number() - i);
      attempt.sights.add(
          new Sight(
              id,
              i == 0 ? version.number() : -version.number(),
              false,
              stored -> stored.orElseThrow().equals(version)));
    }
  }

  private void write(Function<Node, Version<Account>> write, Operation.Rule rule) {
    operation.rule = rule;
    operation.call = refusable((node, attempt) -> saw(attempt, write.apply(node), true));
  }

  private void read(BiConsumer<Node, Attempt> read) {
    operation.traces = 0;
    operation.call = read;
  }

  private BiConsumer<Node, Attempt> refusable(BiConsumer<Node, Attempt> call) {
    return (node, attempt) -> {
      try {
        call.accept(node, attempt);
        return;
      } catch (NotFoundException e) {
        sawAbsent(attempt, id);
      } catch (FunctionFailedException | InvalidInputException e) {
        code.assertCaused(e);
        attempt.told = Told.NOT_APPLIED;
        return;
      } catch (AlreadyExistsException e) {
        attempt.sights.add(new Sight(id, 0, false, stored -> live(stored).isPresent()));
      } catch (VersionMismatchException e) {
        attempt.sights.add(
            new Sight(
                id,
                e.current().number(),
                false,
                stored -> stored.orElseThrow().state().equals(e.current().state())));
      }
      attempt.told = Told.REFUSED;
      attempt.replay = operation.attempts.size() > 1;
    };
  }

  private void refusedFor(Attempt attempt, String writer, boolean replay) {
    attempt.told = Told.REFUSED;
    attempt.replay = replay;
    attempt.sights.add(
        new Sight(
            id,
            0,
            false,
            stored ->
                live(stored).filter(balance -> balance < amount).isPresent()
                    && stored.orElseThrow().state().writer().equals(writer)));
  }

  private static void saw(Attempt attempt, Version<Account> version, boolean wrote) {
    attempt.replay = version.replay();
    attempt.sights.add(
        new Sight(
            version.id(),
            version.number(),
            wrote,
            stored ->
                stored.orElseThrow().state().equals(version.state())
                    && stored.orElseThrow().note().equals(version.note())));
  }

  private static void sawAbsent(Attempt attempt, String id) {
    attempt.sights.add(new Sight(id, 0, false, stored -> live(stored).isEmpty()));
  }

  private UnaryOperator<Account> add(long change) {
    return account -> new Account(account.balance() + change, operation.token);
  }

  private static Operation.Rule adds(long change) {
    return (version, before) ->
        live(last(before)).filter(balance -> has(version, balance + change)).isPresent();
  }

  private static boolean has(Version<Account> version, long balance) {
    return live(Optional.of(version)).equals(Optional.of(balance));
  }

  private static Optional<Version<Account>> last(List<Version<Account>> versions) {
    return versions.isEmpty() ? Optional.empty() : Optional.of(versions.get(versions.size() - 1));
  }

  private static Optional<Long> live(Optional<Version<Account>> version) {
    return version
        .filter(found -> found.status() == Version.Status.LIVE)
        .map(found -> found.state().balance());
  }
}
