package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.text.Words;
import io.skewscope.workload.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The PySpark form of each fix gives the rows of its SQL form, by the same shuffles. */
@Tag("long")
class PySparkFixesIT {
  @Test
  void everyTechniqueRunsInPySpark() throws Exception {
    Path python = Distribution.find().python();
    SparkJob job = ScenarioRuns.on(Spark.NEWEST, false);
    List<Map<String, Object>> cases = new ArrayList<>();
    Set<String> shapes = new HashSet<>();
    Set<String> techniques = new TreeSet<>();
    for (Scenario scenario : ScenarioRuns.all()) {
      JsonNode before = job.runs(scenario.name()).get("before");
      List<Finding> findings =
          before == null ? List.of() : ScenarioRuns.findings(job.report(before), scenario.name());
      if (findings.isEmpty() || findings.get(0).fix() == null) {
        continue;
      }
      for (Fix fix :
          Stream.concat(Stream.of(findings.get(0).fix()), findings.get(0).alternatives().stream())
              .toList()) {
        // One of each shape: the code without its quoted names and numbers.
        if (fix.pyspark() != null
            && scenario.list("fixes").contains(Words.of(fix.technique()))
            && shapes.add(
                fix.technique() == Fix.Technique.SETTINGS
                    ? ""
                    : fix.pyspark().replaceAll("\"[^\"]*\"|\\d+|left_|right_", ""))) {
          techniques.add(Words.of(fix.technique()));
          cases.add(
              Map.of(
                  "name",
                  scenario.name() + " " + Words.of(fix.technique()),
                  "setup",
                  setUpOf(scenario),
                  "settings",
                  fix.settings(),
                  "sql",
                  fix.sql(),
                  "python",
                  fix.pyspark()));
        }
      }
    }
    Path scratch = Project.scratch("pyspark");
    Path warehouse = job.submit().reports().resolveSibling("warehouse-0");
    Project.Result result =
        Project.run(
            Project.JSON.writeValueAsString(cases),
            python,
            Distribution.program("run_fixes.py"),
            warehouse,
            scratch);

    assertThat(result.exitCode()).as(result.errors()).isZero();
    assertThat(result.output().lines())
        .hasSize(cases.size())
        .allMatch(line -> line.endsWith(": same"));
    assertThat(techniques)
        .containsAll(
            Stream.of(Fix.Technique.values())
                .filter(t -> t != Fix.Technique.MANUAL && t != Fix.Technique.EXTENSION)
                .map(Words::of)
                .toList());
  }

  /** With the session's settings, since a fix's SQL puts those back. */
  private static List<String> setUpOf(Scenario scenario) throws IOException {
    List<String> statements = new ArrayList<>();
    if (!scenario.header("scale").equals("factory")) {
      statements.addAll(
          Scenario.read(Project.HOME.resolve("src/scenarios/common/defaults.sql")).statements());
    }
    statements.addAll(scenario.statements().subList(0, scenario.statements().size() - 1));
    return statements;
  }
}
