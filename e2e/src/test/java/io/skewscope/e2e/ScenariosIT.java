package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.Sla;
import io.skewscope.core.report.State;
import io.skewscope.workload.Scenario;
import io.skewscope.workload.ScenarioJob;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every scenario gets the finding that its file expects, and every fix cures it. */
@Tag("long")
class ScenariosIT {
  /** The thresholds of {@code common/defaults.sql}; a size may be a tenth off when it is judged. */
  private static final double HOT_BYTES = 1.1 * (1 << 20);

  private static final double FACTOR = 2.5;
  private static final long MIN_DELAY_MILLIS = 2000;

  Spark spark() {
    return Spark.NEWEST;
  }

  @TestFactory
  Stream<DynamicTest> scenarios() throws IOException {
    return ScenarioRuns.all().stream()
        .map(scenario -> DynamicTest.dynamicTest(scenario.name(), () -> check(spark(), scenario)));
  }

  private static void check(Spark spark, Scenario scenario) throws Exception {
    SparkJob job = ScenarioRuns.of(spark, scenario);
    Map<String, JsonNode> runs = job.runs(scenario.name());
    JsonNode before = runs.get("before");
    String what = scenario.name() + " on " + spark;
    List<Finding> findings = ScenarioRuns.findings(job.report(before), scenario.name());
    assertThat(before.has("error"))
        .as(what + " " + before.path("error"))
        .isEqualTo(scenario.header("expect").contains("skew_failure"));
    Expectations.check(what, spark == Spark.OLDEST ? scenario.onOldestSpark() : scenario, findings);
    if (scenario.header("expect").startsWith("unhandled_skew")) {
      assertThat(hotStages(before, scenario.header("hot")))
          .as(what + " is hot by Spark's own metrics")
          .isNotEmpty();
    }
    for (String technique : scenario.list("fixes")) {
      if (!technique.equals("manual")) {
        String description = scenario.name() + " after " + technique;
        JsonNode after = runs.get(technique);
        assertThat(after).as(description + " on " + spark + " ran").isNotNull();
        checkCured(
            description + " on " + spark,
            before,
            after,
            ScenarioRuns.findings(job.report(after), description));
        if (technique.equals("extension")) {
          assertThat(ScenarioRuns.findings(job.report(after), description))
              .as(description)
              .extracting(ScenarioRuns::verdict)
              .contains("handled_skew/cured");
        }
      }
    }
  }

  private static void checkCured(
      String what, JsonNode before, JsonNode after, List<Finding> findings) {
    assertThat(after.path("rows").asText(after.path("error").asText()))
        .as(what)
        .isEqualTo(before.path("rows").asText());
    assertThat(after.path("columns")).as(what).isEqualTo(before.path("columns"));
    assertThat(hotStages(after)).as(what + " has no hot task").isEmpty();
    assertThat(
            stagesStandingOut(
                after, "millis", FACTOR, (max, median) -> max - median >= MIN_DELAY_MILLIS))
        .as(what + " has no slow task")
        .isEmpty();
    assertThat(
            findings.stream()
                .filter(finding -> finding.kind() != Kind.HANDLED_SKEW)
                .map(FindingText::line))
        .as(what)
        .isEmpty();
  }

  /** The header names the two other ways of being hot: alone and long, or among merged peers. */
  private static List<JsonNode> hotStages(JsonNode run, String way) {
    return switch (way) {
      case "alone" ->
          stagesStandingOut(
              run, "millis", FACTOR, (max, median) -> median == 0 && max >= MIN_DELAY_MILLIS);
      case "among merged" ->
          stagesStandingOut(run, "shuffleBytes", 1.25, (max, median) -> max > HOT_BYTES);
      default -> hotStages(run);
    };
  }

  private static List<JsonNode> hotStages(JsonNode run) {
    return stagesStandingOut(
        run, "shuffleBytes", FACTOR, (max, median) -> max > (median == 0 ? 4 : 1) * HOT_BYTES);
  }

  /** Judged from Spark's own task metrics: the largest task against the median of the others. */
  private static List<JsonNode> stagesStandingOut(
      JsonNode run, String measure, double factor, BiPredicate<Long, Long> matters) {
    return Project.items(run.path("stages"))
        .filter(
            stage -> {
              long[] values =
                  Project.items(stage.path(measure))
                      .mapToLong(JsonNode::asLong)
                      .filter(value -> value > 0)
                      .sorted()
                      .toArray();
              long max = values.length == 0 ? 0 : values[values.length - 1];
              long median = values.length < 2 ? 0 : values[(values.length - 1) / 2];
              return max > factor * median && matters.test(max, median);
            })
        .toList();
  }

  @Test
  void samplesTheRealKeysFromSeparateExecutors() throws Exception {
    SparkJob job = ScenarioRuns.on(spark(), true);
    List<HotKey> keys = new ArrayList<>();
    for (String name : ScenarioRuns.SAMPLED) {
      keys.add(
          ScenarioRuns.findings(job.report(job.runs(name).get("before")), name).get(0).hotKey());
    }
    assertThat(keys).extracting(HotKey::value).containsExactly("7", "null", "''", "('shop', 1)");
    assertThat(keys).extracting(HotKey::source).containsOnly(HotKey.Source.SAMPLE);
    assertThat(keys).allSatisfy(key -> assertThat(key.share()).isBetween(0.4, 1.0));
  }

  @Test
  void theAgentHadNoFaultAndSawEveryQuery() throws Exception {
    for (boolean cluster : List.of(false, true)) {
      SparkJob job = ScenarioRuns.on(spark(), cluster);
      for (String line : job.lines(ScenarioJob.RUN)) {
        JsonNode run = Project.JSON.readTree(line.substring(line.indexOf('{')));
        if (run.path("scenario").asText().matches("null-key|out-of-memory|blind-statistics")) {
          Report report = job.report(run);
          assertThat(report.health().eventsLost()).isZero();
          // An executor that a scenario kills may take a block with it while that is being sampled.
          assertThat(report.health().problems())
              .allMatch(
                  problem -> cluster && problem.startsWith("Could not fetch a shuffle block"));
          assertThat(report.queries())
              .filteredOn(query -> query.description().startsWith(run.path("scenario").asText()))
              .last()
              .satisfies(
                  query ->
                      assertThat(query.outcome())
                          .isEqualTo(run.has("error") ? State.FAILED : State.SUCCEEDED))
              .satisfies(query -> assertThat(query.seconds()).isPositive())
              .satisfies(query -> assertThat(query.plan()).contains("Exchange"));
        }
      }
    }
  }

  /**
   * The fix for blind statistics needs a new SparkContext, to which the first is an earlier run.
   */
  @Test
  void theNextApplicationOfAPipelineLearnsFromTheStoredReport() throws Exception {
    SparkJob job = ScenarioRuns.on(spark(), false);
    Map<String, JsonNode> runs = job.runs("blind-statistics");
    Report.Application first = job.report(runs.get("before")).application();
    Sla second = job.report(runs.get("settings")).sla();

    assertThat(second.usual().historyRuns()).isOne();
    assertThat(second.usual().usualSeconds())
        .isEqualTo(Duration.between(first.startedAt(), first.endedAt()).toMillis() / 1000.0);
  }
}
