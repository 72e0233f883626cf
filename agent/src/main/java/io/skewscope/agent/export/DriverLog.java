package io.skewscope.agent.export;

import static java.util.stream.Collectors.joining;

import io.skewscope.agent.run.Log;
import io.skewscope.core.config.PipelineName;
import io.skewscope.core.config.Setting;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.event.Declaration;
import io.skewscope.core.report.ComparisonText;
import io.skewscope.core.report.Drift;
import io.skewscope.core.report.Ending;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.Severity;
import io.skewscope.core.report.Sla;
import io.skewscope.core.report.State;
import io.skewscope.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the driver's log of each finding once, and sums the application up at its end. No line
 * holds a query's literal, a sampled key or an error's message.
 */
final class DriverLog {
  private static final int MAX_REMEMBERED = 5000;
  private static final int FINDINGS_IN_SUMMARY = 5;

  private final Set<String> told = Latest.set(MAX_REMEMBERED);

  /** Apart, since a stream that is always late would push its findings out of the other set. */
  private final Set<String> risksTold = Latest.set(MAX_REMEMBERED);

  void started(Report report, @Nullable Server server, boolean showsTab, boolean seesExit) {
    String pipeline = report.application().pipeline();
    Log.info("Skewscope is watching pipeline " + pipeline + addresses(server, showsTab));
    if (PipelineName.isGeneric(pipeline)) {
      Log.warn(
          "Skewscope: unrelated jobs share the name %s. Set %s to give this job a name of its own."
              .formatted(pipeline, Setting.PIPELINE.key()));
    }
    if (!seesExit && report.sla().deadline() != null) {
      Log.warn(
          "Skewscope cannot see how this job exits. For its deadline to count as met, end it with "
              + Declaration.LINE);
    }
  }

  /** Names only a page that its reader can open. */
  static String addresses(@Nullable Server server, boolean showsTab) {
    String page =
        server != null && server.servesPage()
            ? "; page at " + server.url() + "/"
            : showsTab ? "; page at /skewscope/ of the Spark UI, if that is on" : "";
    return page + (server == null ? "" : "; metrics at " + server.url() + "/metrics");
  }

  /** Returns the findings that are new. */
  List<Finding> publish(Report report) {
    List<Finding> fresh =
        report.findings().stream().filter(finding -> told.add(finding.id())).toList();
    for (Finding finding : fresh) {
      String line =
          whose(finding.source().pipeline(), report)
              + FindingText.line(finding.withoutSampledKeys());
      if (finding.kind() == Kind.HANDLED_SKEW) {
        Log.info("Skewscope: " + line);
      } else {
        Log.warn("Skewscope: " + line);
      }
    }
    if (report.application().state() == State.RUNNING) {
      if (report.pipelines().isEmpty()) {
        tellOfRisk("", report.sla());
      }
      report.pipelines().forEach(share -> tellOfRisk(whose(share.pipeline(), report), share.sla()));
      tellOfDrift(report);
    } else if (report.application().endsBy(Ending.Cause.DECLARED)) {
      ended(report);
    }
    return fresh;
  }

  private static String whose(String pipeline, Report report) {
    return pipeline.equals(report.application().pipeline()) ? "" : "[" + pipeline + "] ";
  }

  /** Each step for the worse is told once, and not for every one of a run of late queries. */
  private void tellOfRisk(String whose, Sla sla) {
    Instant deadline = sla.deadline();
    Instant period =
        deadline == null || sla.executionId() == null
            ? deadline
            : deadline.truncatedTo(ChronoUnit.MINUTES);
    if (sla.isLate()
        && risksTold.add(whose + sla.state() + "/" + sla.risk().certainMiss() + "/" + period)) {
      Log.warn("Skewscope: " + whose + FindingText.sla(sla));
    }
  }

  private void tellOfDrift(Report report) {
    for (Drift drift : report.drift()) {
      if (told.add(drift.trend() + drift.finding())) {
        Log.warn("Skewscope: drift/" + Words.of(drift.trend()) + ": " + drift.explanation());
      }
    }
  }

  /** A declared end is summed up at once, and again only if the driver's exit says otherwise. */
  void ended(Report report) {
    if (!told.add(report.application().state() + " at " + report.application().asOf())) {
      return;
    }
    if (isHealthy(report)) {
      Log.info(summaryOf(report));
    } else {
      Log.warn(summaryOf(report));
    }
  }

  /** A healthy run's summary, which PySpark's filter keeps off the console. Empty for any other. */
  static String hiddenSummaryOf(Report report) {
    return isHealthy(report) ? Log.safe(summaryOf(report)) : "";
  }

  private static boolean isHealthy(Report report) {
    return report.application().state() != State.FAILED
        && report.findings().stream().allMatch(finding -> finding.kind() == Kind.HANDLED_SKEW);
  }

  private static String summaryOf(Report report) {
    String costliest =
        report.findings().stream()
            .filter(finding -> finding.severity() == Severity.WARNING)
            .limit(FINDINGS_IN_SUMMARY)
            .map(
                finding ->
                    " " + (FindingText.title(finding) + ". " + FindingText.cost(finding)).strip())
            .collect(joining());
    String ending = FindingText.briefEnding(report.application());
    return "Skewscope summary: "
        + FindingText.summary(report)
        + (ending.isEmpty() ? "" : " " + ending)
        + (report.sla().state() == Sla.Standing.NONE ? "" : " " + FindingText.sla(report.sla()))
        + (report.againstUsual() == null
            ? ""
            : " " + Words.oneLine(ComparisonText.summary(report.againstUsual(), "usual")))
        + costliest;
  }
}
