package dev.headway.cli;

import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.dynamodb.TableLayout;
import dev.headway.port.HistoryMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The settings of {@link TableLayout}, each under its method's name. */
final class LayoutFlags {
  @Option(
      names = "--keys",
      paramLabel = "PK SK",
      arity = "2",
      hideParamSyntax = true,
      scope = ScopeType.INHERIT,
      description = "The table's key attributes.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--index",
      paramLabel = "NAME PK SK",
      arity = "3",
      hideParamSyntax = true,
      scope = ScopeType.INHERIT,
      description = "The activity index and its keys.")
  List<String> index = new ArrayList<>();

  @Option(
      names = "--ttl-attribute",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "Default: hw_ttl.")
  @Nullable String ttlAttribute;

  @Option(
      names = "--version-prefix",
      paramLabel = "TEXT",
      scope = ScopeType.INHERIT,
      description = "Default: v.")
  @Nullable String versionPrefix;

  @Option(
      names = "--request-prefix",
      paramLabel = "TEXT",
      scope = ScopeType.INHERIT,
      description = "Default: REQUEST#.")
  @Nullable String requestPrefix;

  @Option(
      names = "--conversation-prefixes",
      paramLabel = "CONVERSATION OWNER",
      arity = "2",
      hideParamSyntax = true,
      scope = ScopeType.INHERIT,
      description = "Default: CONVERSATION# USER#.")
  List<String> conversationPrefixes = new ArrayList<>();

  @Option(
      names = "--content-prefixes",
      paramLabel = "MESSAGE ARTIFACT",
      arity = "2",
      hideParamSyntax = true,
      scope = ScopeType.INHERIT,
      description = "Default: MESSAGE# ARTIFACT#.")
  List<String> contentPrefixes = new ArrayList<>();

  @Option(
      names = "--unpadded-versions",
      scope = ScopeType.INHERIT,
      description = "For versions with the keys v1, v2 and so on.")
  boolean unpaddedVersions;

  @Option(
      names = "--report-keys-like",
      paramLabel = "KEY",
      scope = ScopeType.INHERIT,
      description = "An example of a report's sort key.")
  @Nullable String reportKeysLike;

  @Option(
      names = "--report-offset",
      paramLabel = "OFFSET",
      scope = ScopeType.INHERIT,
      description = "The offset of such keys, if they name none.")
  @Nullable ZoneOffset reportOffset;

  @Option(
      names = "--trusted-report-keys",
      scope = ScopeType.INHERIT,
      description = "Checks no timeline for keys of another form.")
  boolean trustedReportKeys;

  @Option(
      names = "--transaction-mode",
      scope = ScopeType.INHERIT,
      description = "Writes history in transactions, for records that other code writes too.")
  boolean transactionMode;

  DynamoDbStorage applyTo(DynamoDbStorage storage) {
    Exit.check(
        keys.size() <= 2
            && index.size() <= 3
            && conversationPrefixes.size() <= 2
            && contentPrefixes.size() <= 2,
        "a flag of the layout is given twice");
    Exit.check(
        reportOffset == null || reportKeysLike != null, "--report-offset needs --report-keys-like");
    TableLayout layout = TableLayout.defaults();
    layout = index.isEmpty() ? layout : layout.withIndex(index.get(0), index.get(1), index.get(2));
    layout = keys.isEmpty() ? layout : layout.withKeys(keys.get(0), keys.get(1));
    layout = ttlAttribute == null ? layout : layout.withTtlAttribute(ttlAttribute);
    layout = versionPrefix == null ? layout : layout.withVersionPrefix(versionPrefix);
    layout = requestPrefix == null ? layout : layout.withRequestPrefix(requestPrefix);
    layout =
        conversationPrefixes.isEmpty()
            ? layout
            : layout.withConversationPrefixes(
                conversationPrefixes.get(0), conversationPrefixes.get(1));
    layout =
        contentPrefixes.isEmpty()
            ? layout
            : layout.withContentPrefixes(contentPrefixes.get(0), contentPrefixes.get(1));
    layout = unpaddedVersions ? layout.withUnpaddedVersions() : layout;
    layout = trustedReportKeys ? layout.withTrustedReportKeys() : layout;
    if (reportKeysLike != null) {
      layout =
          reportOffset == null
              ? layout.withReportKeysLike(reportKeysLike)
              : layout.withReportKeysLike(reportKeysLike, reportOffset);
    }
    return storage
        .withLayout(layout)
        .withHistory(transactionMode ? HistoryMode.TRANSACTION : HistoryMode.AFTER_UPDATE);
  }
}
