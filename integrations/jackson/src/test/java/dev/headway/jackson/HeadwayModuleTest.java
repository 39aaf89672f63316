package dev.headway.jackson;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.conversations.Conversations;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.FeedChange;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.records.Difference;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import dev.headway.timelines.Timeline;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class HeadwayModuleTest {
  record Wallet(BigDecimal balance) {}

  record Deposit(BigDecimal amount) {}

  private static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");

  private final JsonMapper mapper = JsonMapper.builder().addModule(new HeadwayModule()).build();
  private final Headway headway =
      Headway.on(InMemoryStorage.create(InstantSource.fixed(NOON)).withStream());
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);

  @AfterEach
  void close() {
    headway.close();
  }

  @Test
  void aVersionHasItsStateAndNoteAndTheWritersType() {
    Version<Wallet> version =
        wallets.create(
            "w1",
            new Wallet(new BigDecimal("10.50")),
            WriteOptions.defaults()
                .withAuthor("ann")
                .withChange(new Deposit(new BigDecimal("1E-9"))));

    assertThat(
            mapper.writer().withAttribute(HeadwayModule.TYPE, "WALLET").writeValueAsString(version))
        .isEqualTo(
            json(
                "{'type':'WALLET','id':'w1','number':1,'time':'2027-01-02T12:00:00Z','status':'LIVE','state':{'balance':10.50},"
                    + "'note':{'author':'ann','reason':null,'changeName':'Deposit','change':{'amount':0.000000001}}}"));
  }

  @Test
  void anErasedAndAPrunedVersionHaveNoStateAndAPageHasItems() {
    wallets.create("w1", new Wallet(BigDecimal.ONE));
    wallets.erase("w1");

    assertThat(mapper.writeValueAsString(wallets.version("w1", 1).orElseThrow()))
        .startsWith(json("{'id':'w1','number':1,'time':null,'status':'PRUNED','state':null,"));
    assertThat(mapper.writeValueAsString(wallets.history("w1").page(5)))
        .startsWith(json("{'items':[{'id':'w1','number':2,"))
        .contains(json("'status':'ERASED','state':null"))
        .endsWith(json("],'cursor':null}"));
  }

  @Test
  void storedValuesKeepEveryDigitAndADifferenceTellsNullFromAbsent() {
    String digits = "1234567890123456789012345678901234567.8";
    Attributes all =
        Attributes.of(
            Map.of(
                "b",
                new Value.Bytes(new byte[] {1, 2}),
                "l",
                new Value.ListOf(List.of(new Value.Bool(true), Value.Null.INSTANCE)),
                "n",
                new Value.Num(new BigDecimal(digits)),
                "s",
                new Value.SetOf(Set.of(new Value.Text("y"), new Value.Text("x")))));

    assertThat(mapper.writeValueAsString(all))
        .isEqualTo(json("{'b':'AQI=','l':[true,null],'n':" + digits + ",'s':['x','y']}"));
    assertThat(
            mapper.writeValueAsString(
                new Difference("a", Optional.empty(), Optional.of(Value.Null.INSTANCE))))
        .isEqualTo(json("{'path':'a','after':null}"));
  }

  @Test
  void reportsConversationsAndChangesArePlainObjects() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    Conversations<String> conversations = headway.conversations(String.class);
    wallets.create("w1", new Wallet(BigDecimal.ONE));
    wallets.delete("w1");
    assertThat(mapper.writeValueAsString(devices.record("d1", "up")))
        .isEqualTo(json("{'id':'d1','time':'2027-01-02T12:00:00Z','state':'up'}"));
    assertThat(mapper.writeValueAsString(conversations.of("ann").start("c1", "Trip")))
        .isEqualTo(
            json(
                "{'id':'c1','owner':'ann','title':'Trip','preview':'','messageCount':0,'lastActivity':'2027-01-02T12:00:00Z','archived':false,'attributes':{}}"));
    assertThat(mapper.writeValueAsString(conversations.of("ann").post("c1", "hi")))
        .isEqualTo(
            json(
                "{'number':1,'time':'2027-01-02T12:00:00Z','revision':1,'finished':true,'message':'hi'}"));
    List<String> lines = new CopyOnWriteArrayList<>();
    ChangeHandler<FeedChange> write =
        change -> lines.add(mapper.writeValueAsString(change).replace(change.changeId(), "ID"));

    headway
        .follow(
            "f",
            wallets.onChange(write).and(devices.onChange(write)).and(conversations.onChange(write)))
        .awaitIdle(Duration.ofSeconds(30));

    assertThat(lines)
        .hasSize(4)
        .allMatch(line -> line.endsWith(json(",'changeId':'ID','replayed':false}")));
    assertThat(lines.get(1)).contains(json("'status':'DELETED'"), json("'before':{'balance':1}"));
    assertThat(lines.get(2)).contains(json("'reportId':'ID','removed':false,'state':'up'"));
    assertThat(lines.get(3))
        .contains(
            json("'id':'c1','owner':'ann','kind':'POSTED','number':1"), json("'message':'hi'"));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
