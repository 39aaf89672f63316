package dev.headway.perf;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.headway.port.ConversationIndex;
import dev.headway.port.MessageWrite;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredReport;
import dev.headway.port.Summary;
import java.util.stream.Stream;

/** The dependency rules. They live here because this module alone sees all the others. */
@AnalyzeClasses(packages = "dev.headway", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
  private static final DescribedPredicate<JavaClass> DOMAIN =
      JavaClass.Predicates.resideInAPackage("dev.headway..")
          .and(
              JavaClass.Predicates.resideOutsideOfPackages(
                  "..inmemory..", "..dynamodb..", "..contract..", "..testbed..", "..perf.."));

  @ArchTest static final ArchRule DOMAIN_IS_JDK_ONLY = only(DOMAIN);

  @ArchTest static final ArchRule IN_MEMORY_KNOWS_ONLY_THE_DOMAIN = only(module("inmemory"));

  @ArchTest
  static final ArchRule DYNAMODB_KNOWS_ONLY_THE_DOMAIN_AND_THE_SDK =
      only(module("dynamodb"), "software.amazon.awssdk..");

  @ArchTest
  static final ArchRule THE_CONTRACT_KNOWS_NO_ADAPTER =
      only(module("contract"), "org.junit..", "org.assertj..", "org.opentest4j..");

  @ArchTest
  static final ArchRule THE_ENGINE_IS_THE_DOMAINS_OWN =
      noClasses()
          .that(DescribedPredicate.not(DOMAIN))
          .should()
          .dependOnClassesThat()
          .resideInAPackage("dev.headway.engine..");

  @ArchTest
  static final ArchRule THE_LOOP_KNOWS_NO_FEATURE =
      neverUses(
          engine("queue", "commit", "write", "heads", "pacing", "outcome", "history"),
          engine("records", "conversations", "timelines", "transactions", "maintenance", "indexes")
              .or(
                  JavaClass.Predicates.resideInAnyPackage(
                      "dev.headway.conversations",
                      "dev.headway.timelines",
                      "dev.headway.transactions",
                      "dev.headway.indexes"))
              .or(
                  JavaClass.Predicates.belongToAnyOf(
                      ConversationIndex.class,
                      Summary.class,
                      StoredMessage.class,
                      MessageWrite.class,
                      StoredReport.class)));

  @ArchTest
  static final ArchRule THE_QUEUE_DOES_NOT_CALL_THE_LOOP =
      neverUses(engine("queue"), engine("commit"));

  @ArchTest
  static final ArchRule THE_LOOP_DOES_NOT_CALL_THE_QUEUE =
      neverUses(engine("commit"), engine("queue"));

  @ArchTest
  static final ArchRule NO_PACKAGE_CYCLES = slices().matching("dev.(**)").should().beFreeOfCycles();

  private static DescribedPredicate<JavaClass> module(String name) {
    return JavaClass.Predicates.resideInAPackage("dev.headway." + name + "..");
  }

  private static DescribedPredicate<JavaClass> engine(String... packages) {
    return JavaClass.Predicates.resideInAnyPackage(
        Stream.of(packages).map(name -> "dev.headway.engine." + name).toArray(String[]::new));
  }

  private static ArchRule neverUses(
      DescribedPredicate<JavaClass> user, DescribedPredicate<JavaClass> used) {
    return noClasses().that(user).should().dependOnClassesThat(used);
  }

  private static ArchRule only(DescribedPredicate<JavaClass> module, String... libraries) {
    return classes()
        .that(module)
        .should()
        .onlyDependOnClassesThat(
            module
                .or(DOMAIN)
                .or(JavaClass.Predicates.resideInAnyPackage("java..", "org.jspecify.."))
                .or(JavaClass.Predicates.resideInAnyPackage(libraries)));
  }
}
