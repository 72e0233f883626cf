package io.skewscope.e2e;

import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Report;
import io.skewscope.core.text.Words;
import io.skewscope.workload.Scenario;
import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every scenario, run once for all tests on each Spark version that they ask for. */
final class ScenarioRuns {
  /** The demo's scenario is full size, and has tests of its own. */
  static final String DEMO = "skewed-join";

  /** Also run on separate executors, with their keys sampled. */
  static final List<String> SAMPLED =
      List.of("in-subquery", "null-key", "empty-string-key", "distinct-values");

  private static final Map<String, SparkJob> JOBS = new HashMap<>();

  private ScenarioRuns() {}

  /** Those that {@code -Dscenarios=REGEX} leaves, in the order that they run. */
  static List<Scenario> all() throws IOException {
    return Scenario.readAll(Project.HOME.resolve("src/scenarios")).values().stream()
        .filter(scenario -> !scenario.name().equals(DEMO))
        .filter(scenario -> !scenario.header("needs").equals("stack"))
        .filter(scenario -> scenario.name().matches(System.getProperty("scenarios", ".*")))
        .sorted(Comparator.comparingInt(ScenarioRuns::runOrder))
        .toList();
  }

  /**
   * Scenarios share one application, so those that leave it intact run first (0): some need the
   * executors that it started with. Next is the one that loses a single executor (1), whose retry
   * gives a replacement time to start. Last are the others that kill executors, and those that need
   * a new SparkContext (2).
   */
  private static int runOrder(Scenario scenario) {
    String expected = scenario.header("expect");
    if (expected.matches(".*(skew_failure|lost_map_outputs|blind_statistics|cured).*")) {
      return 2;
    }
    return expected.contains("lost_executor") ? 1 : 0;
  }

  static SparkJob of(Spark spark, Scenario scenario) throws IOException, InterruptedException {
    return on(spark, scenario.needsCluster());
  }

  static SparkJob on(Spark spark, boolean cluster) throws IOException, InterruptedException {
    String name = cluster ? "cluster" : "local";
    SparkJob job = JOBS.get(name + spark);
    if (job == null) {
      SparkSubmit submit = spark.submit(name);
      submit
          .conf("spark.eventLog.enabled", "true")
          .conf(
              "spark.eventLog.dir", Files.createDirectories(eventLogs(submit)).toUri().toString());
      List<String> names = new ArrayList<>(cluster ? SAMPLED : List.of());
      all().stream()
          .filter(scenario -> scenario.needsCluster() == cluster)
          .forEach(scenario -> names.add(scenario.name()));
      if (cluster) {
        // So little is kept that the joins' blocks are cut off, as blocks of production size are.
        submit
            .onCluster()
            .conf("spark.skewscope.hotKey.sample", "true")
            .conf("spark.skewscope.hotKey.maxBytes", "512k");
      } else {
        submit.option("--all-fixes");
      }
      job = new SparkJob(submit, names);
      JOBS.put(name + spark, job);
      try (SparkJob running = job) {
        running.awaitCleanExit();
      }
    }
    return job;
  }

  static Path eventLogs(SparkSubmit submit) {
    return submit.reports().resolveSibling("events");
  }

  static List<Finding> findings(Report report, String description) {
    return report.findings().stream()
        .filter(finding -> finding.source().description().equals(description))
        .toList();
  }

  /** Such as {@code unhandled_skew/window}. */
  static String verdict(Finding finding) {
    return Words.of(finding.kind()) + "/" + Words.of(finding.reason());
  }
}
