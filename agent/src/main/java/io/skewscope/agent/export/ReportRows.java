package io.skewscope.agent.export;

import static java.util.stream.Collectors.groupingBy;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.skewscope.core.report.Ending;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.Run;
import io.skewscope.core.report.Severity;
import io.skewscope.core.report.Share;
import io.skewscope.core.report.State;
import io.skewscope.core.report.TimeSpent;
import io.skewscope.core.report.store.ReportPaths;
import io.skewscope.core.text.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The series that come and go, all from one report. They carry numbers, ids and words from fixed
 * lists, never the user's text, and their number is capped.
 */
record ReportRows(Supplier<Report> latest, boolean stored, Map<String, String> identity)
    implements MultiCollector {
  private static final int MAX_FINDING_GROUPS = 9;
  private static final int FEW_OCCURRENCES = 10;

  private record Group(Families rows, Kind kind, Reason reason, Severity severity) {
    static Group of(Finding one, QueryPipelines tenants) {
      return new Group(
          tenants.rowsOf(one.source().pipeline()), one.kind(), one.reason(), one.severity());
    }
  }

  @Override
  public MetricSnapshots collect() {
    Report report = latest.get();
    Families families = new Families(identity);
    QueryPipelines tenants = new QueryPipelines(report, families);
    addApplication(families, report);
    SlaRows.addOwn(families, report);
    addRun(families, report);
    addStored(families, report.application().pipeline(), report);
    for (Share tenant : tenants.shown()) {
      Families rows = tenants.rowsOf(tenant.pipeline());
      SlaRows.add(rows, tenant.sla(), report.findings());
      addMayPage(rows, report.run());
      if (tenants.isNamed(tenant.pipeline())) {
        addStored(rows, tenant.pipeline(), report);
      }
    }
    addFindings(report, tenants);
    StageRows.add(report, tenants);
    return families.build();
  }

  /** Made of the pipeline and the application's id, the name gives no path away. */
  private void addStored(Families families, String pipeline, Report report) {
    if (stored) {
      families
          .with("report", ReportPaths.of(pipeline, report.application()))
          .info("report_stored", "1, with the report's name within the reports' folder.");
    }
  }

  private static void addApplication(Families rows, Report report) {
    Report.Application application = report.application();
    boolean running = application.state() == State.RUNNING;
    rows.flag("application_running", "1 while the application runs.", running);
    rows.time("application_start", "When the application started.", application.startedAt());
    if (!running) {
      rows.with("outcome", application.state())
          .time("application_end", "When the application ended, and how.", application.asOf());
    }
    if (application.ending() != null) {
      addEnding(rows, application.ending());
    }
    // A notebook's driver can live for days after its run has declared its end.
    Instant alive = application.endsBy(Ending.Cause.DECLARED) ? application.asOf() : Instant.now();
    rows.time("agent_heartbeat", "When the driver made this scrape or push.", alive);
    rows.time(
        "agent_watermark",
        "The time up to which the agent has seen every event.",
        application.asOf());
    for (TimeSpent line : report.time()) {
      rows.with("cause", line.cause())
          .with("headline", line.cause().headline())
          .gauge("time_seconds", "Where the run's time has gone so far.", line.seconds());
    }
    rows.gauge(
        "lost_seconds",
        "Wall time lost to findings, overlaps counted once.",
        report.totals().lostSeconds());
    rows.gauge(
        "lost_core_seconds",
        "Core time that stood idle meanwhile.",
        report.totals().coreSecondsLost());
  }

  /** These tell the alerts what sort of run this is, and which deadline it is for. */
  private static void addRun(Families rows, Report report) {
    Run run = report.run();
    addMayPage(rows, run);
    rows.flag(
        "run_last_try", "1 unless the scheduler will try again after a failure.", run.lastTry());
    rows.time("run_due", "The scheduled deadline that this run is for.", run.due());
    if (report.application().state() == State.SUCCEEDED) {
      rows.time("run_delivered", "The same, once the run has succeeded.", run.due());
    }
  }

  private static void addMayPage(Families rows, Run run) {
    rows.flag(
        "run_may_page",
        "0 for a backfill, an ad hoc run, or one that began past its deadline.",
        run.mayPage());
  }

  private static void addEnding(Families rows, Ending ending) {
    rows.with("reason", ending.cause())
        .with("state", ending.work())
        .with(ending.stageId() == null ? Map.of() : Map.of("stage_id", ending.stageId().toString()))
        .info(
            "application_ending",
            "1, with what tells the outcome, how Spark's work stood, and any stage that failed.");
    rows.gauge("application_exit_code", "The driver's exit code.", ending.exitCode());
  }

  private static void addFindings(Report report, QueryPipelines tenants) {
    // What is happening now comes first, since alerts read it; then the costliest.
    Map<Group, List<Finding>> groups =
        report.findings().stream()
            .filter(tenants::shows)
            .sorted(Comparator.comparing(finding -> !finding.tally().active()))
            .collect(
                groupingBy(one -> Group.of(one, tenants), LinkedHashMap::new, Collectors.toList()));
    groups.entrySet().stream()
        .limit(MAX_FINDING_GROUPS)
        .forEach(group -> addFindings(group.getKey(), group.getValue()));
  }

  private static void addFindings(Group group, List<Finding> findings) {
    Families rows =
        group
            .rows()
            .with("kind", group.kind())
            .with("reason", group.reason())
            .with("severity", group.severity());
    rows.gauge(
        "finding_active",
        "Findings whose tasks have yet to finish.",
        findings.stream().filter(found -> found.tally().active()).count());
    rows.gauge(
        "finding_occurrences",
        "Stages or queries in which they occurred.",
        findings.stream().mapToInt(found -> found.tally().occurrences()).sum());
    rows.with("headline", findings.get(0).headline())
        .gauge(
            "finding_lost_seconds",
            "Wall time lost to them.",
            findings.stream().mapToDouble(found -> found.tally().totalLostSeconds()).sum());
    findings.stream()
        .filter(found -> found.fix() != null)
        .findFirst()
        .ifPresent(
            found -> addFix(rows.with("why", why(found)), Objects.requireNonNull(found.fix())));
  }

  /** In a stream or a loop, the worst stage and its figures would make new series for ever. */
  private static String why(Finding finding) {
    return finding.tally().occurrences() > FEW_OCCURRENCES
        ? "Again and again: " + Words.uncapitalized(finding.headline()) + "."
        : FindingText.whereAndWhy(finding);
  }

  /** A fix's settings are Spark's keys with sizes, flags and class names, never the job's data. */
  private static void addFix(Families rows, Fix fix) {
    rows.with("technique", fix.technique())
        .with("settings", String.join(" ", fix.curingSettings()))
        .info("finding_fix", "1, with the fix for the foremost of them.");
  }
}
