package dev.headway.cli;

import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/**
 * The flags that say where the table is. The region and the credentials are found in the order of
 * the AWS CLI.
 */
final class Connection {
  @Option(
      names = "--table",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The table's name or ARN.")
  @Nullable String table;

  @Option(
      names = {"--endpoint", "--endpoint-url"},
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "A server in place of AWS, such as http://localhost:8000.")
  @Nullable String endpoint;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "Default: AWS_REGION, AWS_DEFAULT_REGION or the profile's.")
  @Nullable String region;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "A profile of the AWS CLI, in place of credentials in the environment.")
  @Nullable String profile;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      scope = ScopeType.INHERIT,
      description = "How long one request is tried. Default: 10.")
  double timeoutSeconds = 10;

  String table() {
    if (table == null) {
      throw new Exit(Exit.USAGE, "name the table with --table");
    }
    return table.strip();
  }

  Duration timeout() {
    Exit.check(
        timeoutSeconds >= 0.001 && timeoutSeconds <= 3600,
        "--timeout is from 0.001 to 3600 seconds");
    return Duration.ofMillis((long) (timeoutSeconds * 1000));
  }

  /**
   * Returns what points a client at the table's endpoint and region, with credentials that are
   * known to load.
   */
  Consumer<AwsClientBuilder<?, ?>> target() {
    Optional<URI> server = Optional.ofNullable(endpoint).map(Connection::url);
    String name =
        Optional.ofNullable(profile)
            .or(() -> variable("AWS_PROFILE"))
            .or(() -> variable("AWS_DEFAULT_PROFILE"))
            .orElse(null);
    Exit.check(
        name == null || ProfileFile.defaultProfileFile().profile(name).isPresent(),
        "the AWS configuration has no profile " + name);
    Region where = region(name);
    AwsCredentialsProvider credentials =
        profile != null
            ? ProfileCredentialsProvider.create(profile)
            : DefaultCredentialsProvider.builder().profileName(name).build();
    try {
      var unused = credentials.resolveCredentials();
    } catch (RuntimeException e) {
      throw new Exit(
          Exit.FAILED,
          profile != null
              ? "the credentials of profile "
                  + profile
                  + " do not load: "
                  + String.valueOf(e.getMessage()).replaceAll("(?s): ProfileFile\\(.*", "")
              : "no AWS credentials were found; give --profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Naming a profile shows why it fails");
    }
    return builder -> {
      builder.region(where);
      builder.credentialsProvider(credentials);
      builder.overrideConfiguration(settings -> settings.defaultProfileName(name));
      server.ifPresent(builder::endpointOverride);
    };
  }

  private Region region(@Nullable String profileName) {
    Optional<String> named =
        Optional.ofNullable(region)
            .or(() -> variable("AWS_REGION"))
            .or(() -> variable("AWS_DEFAULT_REGION"))
            .map(text -> text.strip().toLowerCase(Locale.ROOT));
    Exit.check(
        named.stream().allMatch(text -> text.matches("[a-z0-9]+(-[a-z0-9]+)*")),
        "'" + named.orElse("") + "' is no region; give one such as eu-west-1");
    try {
      return named
          .map(Region::of)
          .orElseGet(
              () ->
                  DefaultAwsRegionProviderChain.builder()
                      .profileName(profileName)
                      .build()
                      .getRegion());
    } catch (SdkException e) {
      throw new Exit(Exit.USAGE, "no region was found; give --region, or set AWS_REGION");
    }
  }

  private static URI url(String text) {
    try {
      URI url = new URI(text.strip());
      if (url.getHost() != null && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (java.net.URISyntaxException e) {
      throw new Exit(Exit.USAGE, "--endpoint is no URL: " + e.getMessage());
    }
    throw new Exit(
        Exit.USAGE, "--endpoint must begin with http:// or https://, as in http://localhost:8000");
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
  }
}
