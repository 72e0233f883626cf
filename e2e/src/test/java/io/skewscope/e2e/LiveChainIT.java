package io.skewscope.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.InstanceOfAssertFactories.DOUBLE;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.core.report.Quantiles;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.ReportJson;
import io.skewscope.core.report.Severity;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.State;
import io.skewscope.core.report.TaskPoint;
import io.skewscope.core.report.TimeCause;
import io.skewscope.workload.LateJoin;
import io.skewscope.workload.SparkSubmit;
import io.skewscope.workload.Stack.Delivery;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * From the driver to the pager, twice at once: one Prometheus scrapes the drivers, another the
 * Pushgateway that they push to. Three applications run in turn, and later tests use their traces.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LiveChainIT {
  private static final int SPEED_UP = Integer.getInteger("chain.speedUp", 20);
  private static final String LATE = "late \"sales\"/日本 & co";
  private static final String ON_TIME = "scenarios";
  private static final String CURED = "cured";

  private final Instant start = Instant.now();
  private OnCall scraped;
  private OnCall pushed;
  private List<Prometheus> servers;
  private String gateway;
  private int driverPort;
  private Delivery page;
  private String onTimeId;
  private String onTimeRun;
  private Report onTimeReport;

  @BeforeAll
  void startServers() throws Exception {
    scraped = new OnCall("scraped", SPEED_UP);
    pushed = new OnCall("pushed", SPEED_UP);
    driverPort = SparkSubmit.freePort();
    gateway = pushed.stack().startPushgateway();
    servers = List.of(scraped.watch("http://127.0.0.1:" + driverPort), pushed.watch(gateway));
  }

  @AfterAll
  void stopServers() {
    scraped.close();
    pushed.close();
  }

  private SparkSubmit submit(String pipeline) throws Exception {
    SparkSubmit submit =
        Spark.NEWEST
            .submit("chain")
            .conf("spark.skewscope.pipeline", pipeline)
            .conf("spark.skewscope.label.team", "growth")
            .conf("spark.skewscope.port", Integer.toString(driverPort));
    pushed.stack().connect(submit, gateway);
    return submit;
  }

  @Test
  @Order(1)
  void aLateRunPagesBeforeItsDeadline() throws Exception {
    SparkSubmit submit = LateJoin.withDeadline(submit(LATE));
    try (SparkJob unused = new SparkJob(submit, List.of(LateJoin.SCENARIO))) {
      for (OnCall onCall : List.of(scraped, pushed)) {
        page = onCall.awaitPage(LATE, "SkewscopeSlaAtRisk");
        Report report = liveReport(submit);
        assertThat(page.time()).isBefore(report.sla().deadline());
        assertThat(page.firstAlert().at("/labels/team").asText()).isEqualTo("growth");
        checkText(page.firstAlert().path("annotations"), submit);
        Instant submitted = report.stages().get(report.stages().size() - 1).submittedAt();
        System.out.printf(
            "%s: at risk %d ms and paged %d ms after the stage was submitted%n",
            onCall,
            Duration.between(submitted, report.sla().risk().firstWarnedAt()).toMillis(),
            Duration.between(submitted, page.time()).toMillis());
      }
    }
  }

  private static void checkText(JsonNode text, SparkSubmit submit) {
    assertThat(text.path("summary").asText())
        .matches(Pattern.quote(LATE) + " will miss [\\d:]+ UTC: expected [\\d:]+.*");
    assertThat(text.path("cause").asText())
        .matches(
            "Stage \\d+: one task of a join has [\\d.]+ times the data .*size threshold\\)\\.");
    assertThat(text.path("action").asText()).containsIgnoringCase("rerun");
    assertThat(text.path("time_left").asText()).endsWith("s to the deadline");
    assertThat(text.path("fix").asText())
        .startsWith("Set spark.sql.extensions=io.skewscope.SkewExtension when you submit the job.");
    assertThat(URI.create(text.path("dashboard_url").asText()).getRawQuery())
        .startsWith("var-pipeline=" + URLEncoder.encode(LATE, UTF_8) + "&")
        .contains("&var-app_id=local-", "&var-run_id=local-")
        .matches(".*&from=1\\d{12}&to=now");
    String stored = URI.create(text.path("report_url").asText()).getPath();
    assertThat(submit.reports().resolve(stored.replaceFirst("^/skewscope/(.*)html$", "$1json")))
        .exists();
  }

  /** The driver of the test before was killed with SIGKILL. This one has default thresholds. */
  @Test
  @Order(2)
  void skewIsToldWhileTheHotTaskRuns() throws Exception {
    SparkSubmit submit = submit(ON_TIME).conf("spark.skewscope.sla.duration", "1h");
    try (SparkJob job =
        new SparkJob(submit, List.of(ScenarioRuns.DEMO, "split-join", "waiting-task"))) {
      job.awaitLine("unhandled_skew/below_threshold");
      Report early = liveReport(submit);
      onTimeId = early.application().id();
      onTimeRun = early.run().id();
      assertThat(early.findings().get(0).grounds().tasks())
          .filteredOn(TaskPoint::atFault)
          .singleElement()
          .satisfies(task -> assertThat(task.bytes()).isGreaterThan(64 << 20));
      assertThat(early.findings().get(0).tally().active())
          .as("the hot task has not ended")
          .isTrue();

      String firing =
          "ALERTS{alertname='SkewscopeUnhandledSkew', alertstate='firing', team='growth', reason='below_threshold', run_id='%s'}";
      for (Prometheus server : servers) {
        await()
            .atMost(OnCall.PATIENCE)
            .until(() -> !server.query(firing.formatted(onTimeRun)).isEmpty());
      }
      assertThat(liveReport(submit).findings().get(0).tally().active())
          .as("the hot task still runs")
          .isTrue();
      checkMetrics(Project.get(submit.agentUrl() + "/metrics").body());
      assertThat(job.report(onTimeId).findings()).as("stored as the run goes").hasSize(1);

      job.awaitCleanExit();
      Report last = job.report(onTimeId);
      onTimeReport = last;
      assertThat(last.application().state()).isEqualTo(State.SUCCEEDED);
      assertThat(last.findings().get(0).severity()).isEqualTo(Severity.WARNING);
      assertThat(job.lines("Skewscope: unhandled_skew")).hasSize(1);
      assertThat(job.lines("Skewscope summary: scenarios succeeded"))
          .singleElement()
          .asString()
          .contains(last.account().inWords(), " of skew");
      assertThat(last.account().seconds())
          .isCloseTo(
              Duration.between(last.application().startedAt(), last.application().asOf()).toMillis()
                  / 1000.0,
              within(1e-6));
      assertThat(last.account().seconds(TimeCause.SKEW))
          .isGreaterThanOrEqualTo(last.findings().get(0).tally().totalLostSeconds() - 0.002);
    }
  }

  private static void checkMetrics(String scrape) throws Exception {
    Project.Result lint = Project.run(scrape, Programs.monitoring("promtool"), "check", "metrics");
    assertThat(lint.exitCode()).as(lint.toString()).isZero();
    assertThat(scrape.lines().filter(line -> !line.startsWith("#")))
        .hasSizeLessThanOrEqualTo(500)
        .allMatch(
            line ->
                line.matches(
                    "skewscope_.*app_id=\"local-.*pipeline=\"scenarios\".*team=\"growth\".*"));
    assertThat(scrape).containsPattern("skewscope_time_seconds.*cause=\"work\"");
    assertThat(scrape).doesNotContain("user_id", "page_views", ScenarioRuns.DEMO, "SortMergeJoin");
  }

  @Test
  @Order(3)
  void thePagesSettingsMeetTheDeadline() throws Exception {
    SparkSubmit submit = LateJoin.withFixOf(page, LateJoin.withDeadline(submit(CURED)));
    SparkJob.finished(submit, List.of(LateJoin.SCENARIO));
    assertThat(Project.get(gateway + "/metrics").body())
        .as("the last push")
        .containsPattern("skewscope_sla_state.*pipeline=\"cured\".*state=\"met\"");
  }

  private Map<String, String> variables(String pipeline) {
    return Map.of(
        "pipeline", pipeline,
        "app_id", onTimeId,
        "run_id", onTimeRun,
        "__range", "1h",
        "__range_s", "3600",
        "__interval", "15s",
        "__interval_ms", "15000");
  }

  /** What a panel's query shows of the run that was on time, by the label that names each value. */
  private Map<String, Double> shown(String dashboard, String panel, int target, String label)
      throws Exception {
    String query = Dashboard.named(dashboard + ".json").query(panel, target, variables(ON_TIME));
    return servers.get(1).query(query).stream()
        .collect(
            Collectors.toMap(
                one -> one.path("metric").path(label).asText(),
                one -> one.at("/value/1").asDouble()));
  }

  private void agrees(String dashboard, String panel, int target, double figure) throws Exception {
    assertThat(shown(dashboard, panel, target, "").values())
        .as("%s, query %d", panel, target)
        .singleElement(DOUBLE)
        .isCloseTo(figure, within(0.501));
  }

  @Test
  @Order(4)
  void theDashboardsAgreeWithTheReport() throws Exception {
    Report report = onTimeReport;
    Instant end = report.application().asOf();
    Instant deadline = report.sla().deadline();
    double lost = report.totals().lostSeconds();
    int succeeded = Dashboard.named("run.json").verdict("This run", "Succeeded");

    agrees("run", "This run", 0, succeeded);
    agrees("run", "Against the deadline", 0, (double) deadline.toEpochMilli());
    agrees("run", "Against the deadline", 1, (double) end.toEpochMilli());
    agrees("run", "Against the deadline", 2, Duration.between(end, deadline).toMillis() / 1000.0);
    agrees("run", "Run time", 0, report.account().seconds());
    Map<String, Double> time = shown("run", "Where the time went", 0, "cause");
    for (TimeCause cause : TimeCause.values()) {
      assertThat(time.getOrDefault(cause.name().toLowerCase(Locale.ROOT), 0.0))
          .as(cause.name())
          .isCloseTo(report.account().seconds(cause), within(0.501));
    }
    Map<String, Double> findings = shown("run", "Findings", 0, "reason");
    assertThat(findings.keySet())
        .hasSameElementsAs(
            report.findings().stream()
                .map(one -> one.reason().name().toLowerCase(Locale.ROOT))
                .toList());
    assertThat(findings.get("below_threshold"))
        .isCloseTo(report.findings().get(0).tally().totalLostSeconds(), within(0.501));
    StageRow hot = Collections.max(report.stages(), Comparator.comparing(StageRow::lostSeconds));
    Map<String, Quantiles> spreads =
        Map.of(
            "Task time by stage", hot.metrics().taskTimeSeconds(),
            "Shuffle read per task, by stage", hot.metrics().shuffleReadBytes());
    for (var spread : spreads.entrySet()) {
      assertThat(shown("run", spread.getKey(), 0, "stage_id"))
          .containsEntry("" + hot.stageId(), spread.getValue().max());
      assertThat(shown("run", spread.getKey(), 1, "stage_id"))
          .containsEntry("" + hot.stageId(), spread.getValue().p50());
    }

    agrees("pipeline", "Latest run", 0, succeeded);
    agrees("pipeline", "Runs", 1, (double) report.application().startedAt().toEpochMilli());
    agrees("pipeline", "Runs", 2, report.account().seconds());
    agrees("pipeline", "Runs", 3, lost);
    agrees("fleet", "Most worth fixing", 0, lost);
    agrees("fleet", "Totals", 2, lost);
    assertThat(shown("fleet", "Totals", 3, "").get("") * 3600)
        .isCloseTo(report.totals().coreSecondsLost(), within(0.001));
  }

  @Test
  @Order(4)
  void everyDashboardQueryHasData() throws Exception {
    Map<String, String> values = variables(".+");
    List<String> empty = new ArrayList<>();
    for (Prometheus server : servers) {
      for (Dashboard dashboard : Dashboard.all()) {
        for (String query : dashboard.variableQueries()) {
          assertThat(server.querySince(start, Dashboard.filled(query, values)))
              .as(query)
              .isNotEmpty();
        }
        for (JsonNode panel : dashboard.panels()) {
          for (JsonNode target : panel.path("targets")) {
            if (!hasData(server, target, values)) {
              empty.add(panel.path("title").asText() + " " + target.path("refId").asText());
            }
          }
        }
      }
    }
    assertThat(empty)
        .as("these need other runs, which DashboardAnswersIT makes up")
        .isSubsetOf(
            "Why, and what to do B",
            // Scrapes miss the run's end, and a lower bound promises no time to spare.
            "Against the deadline C",
            "Run time B",
            "How much longer than usual A",
            "Run after run, by cause, against the deadline B",
            "Late or failed in this time range A",
            "Late or failed in this time range C");
  }

  private boolean hasData(Prometheus server, JsonNode target, Map<String, String> values)
      throws Exception {
    String query = Dashboard.filled(target.path("expr").asText(), values);
    List<JsonNode> series = server.querySince(start, query);
    assertThat(series).as(query).noneMatch(one -> one.toString().contains("NaN"));
    Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(target.path("legendFormat").asText())
        .results()
        .forEach(
            label ->
                assertThat(series)
                    .as(query)
                    .allMatch(one -> one.path("metric").has(label.group(1))));
    return !series.isEmpty();
  }

  @Test
  @Order(5)
  void onlyTheLateRunAndItsDeathPagedAndEveryAlertEnds() throws Exception {
    for (Prometheus server : servers) {
      await().atMost(OnCall.PATIENCE).until(() -> server.query("ALERTS").isEmpty());
      assertThat(server.querySince(start, "skewscope_application_running{pipeline='cured'}"))
          .isNotEmpty();
    }
    for (OnCall onCall : List.of(scraped, pushed)) {
      await()
          .atMost(OnCall.PATIENCE)
          .untilAsserted(
              () -> assertThat(onCall.pages(LATE)).last().matches(last -> !last.isFiring()));
      List<Delivery> pages = onCall.pages(LATE);
      assertThat(pages.stream().flatMap(one -> OnCall.firing(one).stream()).distinct())
          .as(onCall.toString())
          .containsExactly("SkewscopeSlaAtRisk", "SkewscopeDriverVanished");
      assertThat(pages.stream().map(one -> one.message().path("groupKey")).distinct()).hasSize(1);
      assertThat(pages).as("one incident").filteredOn(one -> !one.isFiring()).hasSize(1);

      assertThat(onCall.awaitAlert(ON_TIME, "SkewscopeUnhandledSkew").isPage()).isFalse();
      assertThat(onCall.pages(ON_TIME)).isEmpty();
      assertThat(onCall.about(CURED)).isEmpty();
    }
  }

  private static Report liveReport(SparkSubmit submit) throws Exception {
    return ReportJson.read(
        new ByteArrayInputStream(
            Project.get(submit.agentUrl() + "/report.json").body().getBytes(UTF_8)));
  }
}
