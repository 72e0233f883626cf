package io.skewscope.core.render.page;

import io.skewscope.core.report.Conditions;
import io.skewscope.core.report.FailureText;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.Gaps;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.Run;
import io.skewscope.core.report.RunCondition;
import io.skewscope.core.report.State;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One application: who it is, how it stands, and the parts of its diagnosis. */
final class RunView {
  private static final int FINDINGS_IN_SIGHT = 12;
  private static final int FINDINGS_OPEN = 2;

  final String prefix;
  final Verdict verdict;
  final @Nullable SlaView sla;
  final TimelineView timeline;
  final QueriesView queries;
  private final Report report;
  private final Report.Application application;
  private final boolean complete;

  /**
   * Makes the view.
   *
   * @param prefix keeps the element ids of several runs on one page apart
   * @param complete whether the lesser findings and stages are there to unfold, or only counted
   * @param spark the UI of which the page is a tab
   */
  RunView(Report report, String prefix, boolean complete, @Nullable SparkUi spark) {
    this.report = report;
    this.application = report.application();
    this.prefix = prefix;
    this.complete = complete;
    this.verdict = Verdict.of(report);
    this.timeline = new TimelineView(report, complete, spark);
    this.queries = new QueriesView(report, complete, timeline);
    SlaView standing = new SlaView(report, this::linkTo, spark != null && spark.isHistory());
    this.sla = standing.hasNews() ? standing : null;
  }

  /** For the browser's tab, where the verdict must show in the first few words. */
  String title() {
    return headline() + " · " + pipeline();
  }

  String headline() {
    return sla != null && sla.urgent() && application.state() != State.FAILED
        ? sla.headline()
        : verdict.headline();
  }

  /** A comparison knows a finding by its title. Null if the page does not have it. */
  @Nullable Finding findingTitled(String title) {
    return shownFindings()
        .filter(finding -> FindingText.title(finding).equals(title))
        .findFirst()
        .orElse(null);
  }

  private Stream<Finding> shownFindings() {
    return report.findings().stream().limit(complete ? Long.MAX_VALUE : FINDINGS_IN_SIGHT);
  }

  private SlaView.@Nullable Link linkTo(@Nullable String findingId) {
    return shownFindings()
        .filter(finding -> finding.id().equals(findingId))
        .map(SlaView.Link::new)
        .findFirst()
        .orElse(null);
  }

  String pipeline() {
    return Display.line(application.pipeline());
  }

  String state() {
    return Words.of(application.state());
  }

  String stateLabel() {
    return application.state() != State.UNKNOWN
        ? state()
        : application.endedAt() == null ? "no recorded end" : "outcome unknown";
  }

  private boolean running() {
    return application.state() == State.RUNNING;
  }

  private String applicationId() {
    String attempt = application.attempt();
    return Display.line(application.id() + (attempt == null ? "" : ", attempt " + attempt));
  }

  String started() {
    return Words.moment(application.startedAt());
  }

  List<String> identity() {
    List<String> parts = new ArrayList<>();
    if (!application.name().equals(application.pipeline())) {
      parts.add(application.name());
    }
    parts.add(applicationId());
    Run run = report.run();
    if (!run.id().equals(application.uniqueId())) {
      parts.add("run " + run.id());
    }
    if (run.kind() != Run.Purpose.SCHEDULED) {
      parts.add(run.kind() == Run.Purpose.BACKFILL ? "a backfill" : "an ad hoc run");
    }
    if (!application.sparkVersion().isEmpty()) {
      parts.add("Spark " + application.sparkVersion());
    }
    parts.add("started " + started());
    if (running()) {
      parts.add("as of " + Words.moment(application.asOf()));
    }
    new TreeMap<>(application.labels()).forEach((name, value) -> parts.add(name + "=" + value));
    return parts.stream().map(Display::line).filter(part -> !part.isEmpty()).toList();
  }

  record Figure(String name, String value, String note) {}

  List<Figure> figures() {
    Report.Totals totals = report.totals();
    double seconds = timeline.axis.seconds();
    return List.of(
        new Figure(
            running() ? "Run time so far" : "Run time",
            Words.seconds(seconds),
            application.slots() == 0 ? "" : "on " + Words.count(application.slots(), "slot")),
        new Figure(
            "Fixes save",
            lost(),
            totals.lostSeconds() == 0 || seconds == 0
                ? ""
                : running()
                    ? "at least"
                    : Words.percent(totals.lostSeconds() / seconds) + " of the run"),
        new Figure(
            "Core time left idle",
            totals.idleCoreSeconds() == null ? "unknown" : Words.seconds(totals.idleCoreSeconds()),
            Words.seconds(totals.coreSeconds()) + (running() ? " used by ended tasks" : " used")),
        new Figure(
            "Tasks ended",
            Words.number((double) totals.tasks()),
            totals.failedTasks() == 0
                ? "in " + Words.count(totals.stages(), "stage")
                : Words.number((double) totals.failedTasks()) + " of them failed"));
  }

  @Nullable AccountBar account() {
    return AccountBar.of("Where the time went", report.account());
  }

  /** The finding that most needs attention, so that the top of the page says where and why. */
  SlaView.@Nullable Link worst() {
    return report.findings().stream()
        .filter(finding -> Tone.of(finding).isAlarming())
        .min(Comparator.comparing(finding -> !finding.tally().active()))
        .map(finding -> linkTo(finding.id()))
        .orElse(null);
  }

  /** A run that goes on has lost what it has lost so far. */
  String lost() {
    return new Conditions(running() ? List.of() : List.of(RunCondition.of(report, "")))
        .lost(report.totals().lostSeconds());
  }

  /** Why the report may not be the whole truth. */
  record Caveats(String headline, List<String> problems) {}

  @Nullable Caveats caveats() {
    Report.Health health = report.health();
    List<String> problems = health.notes().stream().map(Words::oneLine).toList();
    String gaps = running() ? "" : Gaps.inWords(report);
    if (health.eventsLost() > 0) {
      return new Caveats(
          "Skewscope missed %s, so counts are too low and findings may be absent. %s"
              .formatted(Gaps.missed(report), gaps)
              .strip(),
          problems);
    } else if (!gaps.isEmpty()) {
      return new Caveats(gaps, problems);
    }
    return problems.isEmpty()
        ? null
        : new Caveats("Skewscope met problems with this run.", problems);
  }

  record Failures(String counts, List<FailureRow> errors) {}

  record FailureRow(FailureText.Failure failure, @Nullable String stageAnchor) {}

  @Nullable Failures failures() {
    String counts = FailureText.counts(report);
    return counts.isEmpty()
        ? null
        : new Failures(
            counts,
            FailureText.errors(report).stream()
                .map(failure -> new FailureRow(failure, timeline.anchorOf(failure.stageId())))
                .toList());
  }

  @Nullable ComparisonView againstUsual() {
    return report.againstUsual() == null
        ? null
        : new ComparisonView(report.againstUsual(), "usual", null, this);
  }

  boolean hasFindings() {
    return !report.findings().isEmpty();
  }

  String findingCount() {
    return Words.number(report.findings().size());
  }

  record PlanStep(String findingId, String text) {}

  String fixPlan() {
    return report.fixPlan().headline();
  }

  boolean hasFixPlan() {
    return complete && !fixPlan().isEmpty();
  }

  List<PlanStep> fixPlanSteps() {
    return report.fixPlan().steps().stream()
        .map(step -> new PlanStep(step.finding(), step.inWords(report.findings())))
        .toList();
  }

  List<FindingView> firstFindings() {
    return findings(0, Math.min(FINDINGS_IN_SIGHT, report.findings().size()));
  }

  @Nullable Rest<FindingView> otherFindings() {
    int all = report.findings().size();
    return all <= FINDINGS_IN_SIGHT
        ? null
        : new Rest<>(
            Words.count(all - FINDINGS_IN_SIGHT, "other finding"),
            complete ? findings(FINDINGS_IN_SIGHT, all) : List.of());
  }

  private List<FindingView> findings(int from, int to) {
    return IntStream.range(from, to).mapToObj(this::finding).toList();
  }

  private FindingView finding(int rank) {
    Finding finding = report.findings().get(rank);
    boolean urgent = finding.tally().active() || Tone.of(finding).isAlarming();
    return new FindingView(
        finding,
        rank == 0 || (urgent && rank < FINDINGS_OPEN),
        timeline.anchorOf(finding.source().stageId()),
        queries.anchorOf(finding),
        timeline.sparkPageOf(finding.source().stageId()),
        false);
  }
}
