package io.skewscope.core.report;

import static java.util.stream.Collectors.joining;

import io.skewscope.core.text.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * The time and the findings of a run or of a part of it, for a notebook's cell or a test.
 *
 * @param findings costliest first
 * @param problems the agent's own, in the whole run
 */
public record Excerpt(
    List<TimeSpent> time,
    List<Finding> findings,
    long stages,
    long failedQueries,
    long eventsLost,
    List<String> problems) {
  public static final Excerpt NOTHING = new Excerpt(List.of(), List.of(), 0, 0, 0, List.of());

  public static Excerpt of(Report report) {
    return new Excerpt(
        report.time(),
        report.findings(),
        report.totals().stages(),
        report.totals().failedQueries(),
        report.health().eventsLost(),
        report.health().notes());
  }

  /** For a block of code that has used one SparkContext after another. */
  public Excerpt plus(Excerpt later) {
    return new Excerpt(
        Account.of(Stream.concat(time.stream(), later.time.stream())).time(),
        Stream.concat(findings.stream(), later.findings.stream()).toList(),
        stages + later.stages,
        failedQueries + later.failedQueries,
        eventsLost + later.eventsLost,
        Stream.concat(problems.stream(), later.problems.stream()).distinct().toList());
  }

  /** Such as "2 findings in 9 stages." */
  public String counts() {
    return stages == 0 && findings.isEmpty()
        ? "Spark ran no stage."
        : "%s in %s."
            .formatted(
                findings.isEmpty() ? "No finding" : Words.count(findings.size(), "finding"),
                Words.count(stages, "stage"));
  }

  /** What keeps a lack of findings from being an all-clear. */
  public List<String> caveats() {
    String failed =
        failedQueries == 0
            ? ""
            : failedQueries + (failedQueries == 1 ? " query" : " queries") + " failed.";
    return Stream.concat(Stream.of(failed, missed()), problems.stream())
        .filter(words -> !words.isEmpty())
        .map(Words::oneLine)
        .toList();
  }

  private String missed() {
    return eventsLost == 0
        ? ""
        : "Skewscope missed at least %s, so findings may be absent."
            .formatted(Words.count(eventsLost, "event"));
  }

  public String inWords() {
    String opening =
        Stream.concat(Stream.of(new Account(time).inWords(), counts()), caveats().stream())
            .filter(words -> !words.isEmpty())
            .collect(joining("\n"));
    return Stream.concat(Stream.of(opening), findings.stream().map(Excerpt::inWords))
        .collect(joining("\n\n"));
  }

  /** The finding with its fix in PySpark. */
  public static String inWords(Finding finding) {
    FindingText.Opening opening = FindingText.opening(finding);
    Fix fix = finding.fix();
    return "%s: %s\n  Why: %s%s%s"
        .formatted(
            FindingText.name(finding),
            opening.cost(),
            opening.why(),
            fix == null ? "" : "\n  Fix: " + opening.fix(),
            fix == null || fix.pyspark() == null
                ? ""
                : "\n" + fix.pyspark().strip().indent(4).stripTrailing());
  }

  /**
   * Why a test fails that allows each finding of its queries this cost; empty if it passes. What
   * the test's own code does between its queries is not judged.
   */
  public String breach(double allowedSeconds) {
    List<Finding> costly =
        findings.stream()
            .filter(one -> one.source().executionId() != null || one.source().stageId() != null)
            .filter(one -> one.tally().totalLostSeconds() > allowedSeconds)
            .toList();
    if (!costly.isEmpty()) {
      return "%s cost more than %s.\n\n%s"
          .formatted(
              Words.count(costly.size(), "finding"),
              Words.seconds(allowedSeconds),
              costly.stream().map(Excerpt::inWords).collect(joining("\n\n")));
    }
    return stages == 0 ? "Spark ran no stage, so nothing was checked." : missed();
  }
}
