package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.codec.Codecs;
import dev.headway.conversations.Inbox;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.Timeline;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code get}, {@code history}, {@code diff}, {@code export} and {@code tail}. */
class ReadingTest extends CliFixture {
  private static final String EXACT = "12345678901234567890.123456789012345670";

  @Test
  void getShowsARecordNowAtATimeOrByItsVersion() {
    write("@w1", "1", EXACT);

    assertThat(wallets("get", "@w1", "--json"))
        .isEqualTo(
            new Result(
                0,
                ("{'type':'WALLET','id':'@w1','number':2,'time':'2027-01-03T12:00:00Z','status':'LIVE','state':{'balance':"
                        + EXACT
                        + ",'owner':'ann'},'note':{'author':'bob','reason':'set "
                        + EXACT
                        + "','changeName':null,'change':null}}\n")
                    .replace('\'', '"'),
                ""));
    assertThat(wallets("get", "--id", "@w1", "--as-of", "2027-01-02").lines())
        .contains("version        1", "who            bob", "state.balance  1");
    assertThat(wallets("get", "@w1", "--version", "v1", "--json").field("state/balance"))
        .containsExactly("1");
    assertOneLine(
        wallets("get", "@w1", "--as-of", "2027-01-02 12:59:59.999+01:00"), 1, "did not exist");
    wallets.delete("@w1");
    assertOneLine(wallets("get", "@w1"), 1, "was deleted", "version 3");
  }

  @Test
  void historyAndDiffShowWhoWhenWhyAndWhat() {
    write("w1", "1", "2", "3");

    assertThat(wallets("history", "w1", "--newest-first", "--limit", "1").lines())
        .containsExactly(
            "VERSION  TIME                  STATUS  WHO  WHY    STATE",
            "3        2027-01-04T12:00:00Z  LIVE    bob  set 3  {\"balance\":3,\"owner\":\"ann\"}");
    assertThat(
            wallets("history", "w1", "--since", "2027-01-03", "--until", "2027-01-03", "--json")
                .field("number"))
        .containsExactly("2");
    assertThat(wallets("diff", "w1").lines())
        .containsExactly("FIELD    VERSION 2  VERSION 3", "balance  2          3");
    assertThat(wallets("diff", "w1", "2027-01-02", "v2", "--json").lines())
        .containsExactly("{\"path\":\"balance\",\"before\":1,\"after\":2}");
    assertThat(wallets("diff", "--id", "w1", "1", "3").lines()).endsWith("balance  1          3");
    assertOneLine(wallets("history", "w2"), 1, "no history");
    assertThat(wallets("history", "w1", "--since", "2030-01-01"))
        .extracting(Result::code, Result::out)
        .containsExactly(0, "");
  }

  @Test
  void exportWritesEachRecordOrEachVersionAndCanGoOnFromItsCursor() {
    Stream.of("a", "b", "c").forEach(id -> write(id, "1", "2"));
    wallets.delete("c");
    headway.flush();

    assertThat(wallets("export").field("id")).containsExactlyInAnyOrder("a", "b");
    List<String> all = wallets("export", "--history", "--rate", "0", "--parallel", "3").lines();
    Result first = wallets("export", "--history", "--max-items", "5");
    Result rest =
        wallets("export", "--history", first.err().replaceFirst("(?s).*(--cursor=\\S+).*", "$1"));

    assertThat(all)
        .hasSize(7)
        .containsExactlyInAnyOrderElementsOf((first.out() + rest.out()).lines().toList());
    assertThat(first.lines()).hasSizeBetween(1, 6);
    assertThat(rest.err()).doesNotContain("--cursor");
    assertThat(List.of(first.code(), rest.code())).containsExactly(4, 0);
  }

  @Test
  void aDamagedRecordIsReportedAndHoldsUpNoOther() {
    Stream.of("a", "b", "c").forEach(id -> write(id, "1"));
    client.putItem(
        put ->
            put.tableName(table)
                .item(Map.of("PK", fromS("WALLET#b"), "SK", fromS("v0"), "hw_commit", fromS("x"))));

    for (Result result :
        List.of(
            wallets("export"),
            wallets("export", "--history"),
            wallets("tail", "--replay", "--until-idle"))) {
      assertThat(result.field("id")).containsExactlyInAnyOrder("a", "c");
      assertThat(result.err()).contains("Left out: WALLET#b: its head is malformed");
      assertThat(result.code()).isEqualTo(1);
    }
  }

  @Test
  void tailWritesTheChangesAndNothingToTheTable() {
    write("w1", "1", "2");
    wallets.erase("w1");
    int items = client.scan(scan -> scan.tableName(table)).count();

    Result all = wallets("tail", "--from-start", "--until-idle");

    assertThat(all.field("status")).containsExactly("LIVE", "LIVE", "ERASED");
    assertThat(all.field("before/balance")).containsExactly("", "1", "");
    assertThat(wallets("tail", "--replay", "--until-idle").field("status"))
        .containsExactly("ERASED");
    assertThat(wallets("tail", "--until-idle")).isEqualTo(new Result(0, "", ""));
    assertThat(client.scan(scan -> scan.tableName(table)).count()).isEqualTo(items);
  }

  @Test
  void timelinesAndConversationsAreReadToo() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    devices.record("d1", NOON.minusSeconds(60), "up");
    devices.record("d1", "down");
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    inbox.start("c1", "Trip");
    inbox.post("c1", "hello");

    assertOneLine(onTable("get", "--type", "DEVICE", "d1"), 1, "--kind timeline");
    assertThat(
            onTable(
                    "get",
                    "--type",
                    "DEVICE",
                    "--kind",
                    "Timeline",
                    "d1",
                    "--at",
                    "2027-01-02t11:59z")
                .lines())
        .contains("state.value  \"up\"");
    assertThat(onTable("export", "--type", "DEVICE", "--kind", "timeline").field("state/value"))
        .containsExactly("down");
    assertThat(onTable("history", "--type", "DEVICE", "--kind", "timeline", "d1", "--json").out())
        .isEqualTo(onTable("export", "--history", "--type", "DEVICE", "--kind", "timeline").out())
        .hasLineCount(2);
    assertThat(onTable("get", "--type", "CONVERSATION", "--owner", "ann", "c1").out())
        .contains("Trip", "hello");
    assertThat(
            onTable("history", "--kind", "conversation", "--owner", "ann", "c1", "--json")
                .field("message/value"))
        .containsExactly("hello");
    assertThat(
            onTable("tail", "--type", "CONVERSATION", "--from-start", "--until-idle").field("kind"))
        .containsExactly("POSTED");
  }

  @Test
  void noControlCharacterReachesTheTerminal() {
    String text = "a\033[2J\u009b\u007f\r\n" + (char) 0x202E + "é😀";
    headway
        .records("WALLET", Codecs.ofMaps((String value) -> Map.of(text, value), stored -> text))
        .create(text, text, WriteOptions.defaults().withAuthor(text).withReason(text));

    for (Result result :
        List.of(
            wallets("get", text),
            wallets("history", text),
            wallets("export"),
            wallets("get", text + "?"),
            wallets("get", text, "--json"))) {
      assertThat((result.out() + result.err()).replace("\n", ""))
          .contains("é😀")
          .doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
    }
    assertThat(wallets("export").field("note/author")).containsExactly(text);
  }
}
