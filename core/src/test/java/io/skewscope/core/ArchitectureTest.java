package io.skewscope.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.skewscope.core.event.PlanNode;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.rules.Cause;
import io.skewscope.core.rules.remedy.Remedy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.skewscope.core");

  /** Each may use those before it. docs/architecture.md lists them in the same order. */
  private static final List<String> SUBJECTS =
      List.of(
          "text", "event", "report", "config", "gateway", "plan", "align", "compare", "fix",
          "stage", "recut", "rules", "sla", "engine", "render");

  private static String[] packages(List<String> subjects) {
    return subjects.stream().map(name -> "io.skewscope.core." + name + "..").toArray(String[]::new);
  }

  @Test
  void noSubjectUsesALaterOne() {
    noClasses().should().resideOutsideOfPackages(packages(SUBJECTS)).check(CORE);
    for (int i = 1; i < SUBJECTS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(SUBJECTS.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(SUBJECTS.subList(i, i + 1)))
          .check(CORE);
    }
  }

  @Test
  void noPackagesUseEachOther() {
    slices().matching("io.skewscope.core.(**)").should().beFreeOfCycles().check(CORE);
  }

  /** Java 17 cannot check that a chain of instanceof leaves no type out. */
  @Test
  void everyCauseAndEveryRemedyHasItsWords() {
    List<JavaClass> worded =
        CORE.stream()
            .filter(one -> one.getName().matches(".*\\.rules\\.words\\.\\w+Words"))
            .flatMap(words -> words.getDirectDependenciesFromSelf().stream())
            .map(Dependency::getTargetClass)
            .toList();
    assertThat(worded)
        .containsAll(
            Stream.of(Cause.class, Remedy.class)
                .flatMap(type -> CORE.get(type).getAllSubclasses().stream())
                .filter(one -> !one.isInterface())
                .toList());
  }

  @Test
  void rulesKnowNeitherWordsNorAReportsFindings() {
    noClasses()
        .that()
        .resideInAPackage("..core.rules..")
        .and()
        .resideOutsideOfPackage("..words")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Finding.class, Fix.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("..rules.words")
        .check(CORE);
  }

  @Test
  void onlyTheParserReadsAPlansText() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..plan.text")
        .should()
        .callMethod(PlanNode.class, "text")
        .orShould()
        .callMethod(PlanNode.class, "metadata")
        .check(CORE);
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("fix", "rules", "sla")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..plan.text")
        .check(CORE);
  }
}
