package io.skewscope.core.report;

import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * The fixes that are worth making to one run, best first. They can all be made together.
 *
 * @param savedSeconds what they win together, with time that two of them win counted once
 * @param conf the settings that may go to spark-submit in place of their steps' code
 */
public record FixPlan(double savedSeconds, Map<String, String> conf, List<Step> steps) {
  public static final int MAX_STEPS = 20;

  /** A failure costs more than any delay. */
  private static final Comparator<Finding> BEST_FIRST =
      Comparator.comparing((Finding finding) -> finding.kind() != Kind.SKEW_FAILURE)
          .thenComparing(finding -> -finding.tally().totalLostSeconds());

  /**
   * The first fix of one finding.
   *
   * @param savedSeconds what it adds to the steps before it
   */
  public record Step(String finding, double savedSeconds) {
    /** Such as "Hot key in a window, in stage 7: saves 40 s." */
    public String inWords(List<Finding> findings) {
      Finding found =
          findings.stream().filter(one -> one.id().equals(finding)).findFirst().orElseThrow();
      return "%s, in %s: %s."
          .formatted(
              found.headline(),
              FindingText.place(found),
              found.kind() == Kind.SKEW_FAILURE
                  ? "ends the failure"
                  : savedSeconds < 0.1
                      ? "saves only time that the fixes above save too"
                      : "saves " + Words.seconds(savedSeconds));
    }
  }

  /**
   * The findings whose fixes are its steps. Of two that rewrite one operator, the better stays.
   * Advice that may only lead to a fix, such as a thread dump, promises nothing and is left out.
   */
  public static List<Finding> choose(List<Finding> findings) {
    Set<String> rewritten = new HashSet<>();
    List<Finding> chosen = new ArrayList<>();
    for (Finding one : findings.stream().sorted(BEST_FIRST).toList()) {
      Fix fix = one.fix();
      if (fix != null
          && fix.safeAsConf() != null
          && fix.technique() != Fix.Technique.MANUAL
          && chosen.size() < MAX_STEPS
          && (one.kind() == Kind.SKEW_FAILURE || one.tally().totalLostSeconds() >= 0.1)
          && (fix.technique().leavesQueryAsItIs()
              || one.where().operatorId() == null
              || rewritten.add(one.source().executionId() + "/" + one.where().operatorId()))) {
        chosen.add(one);
      }
    }
    return chosen;
  }

  static FixPlan of(Report report) {
    List<Step> steps = new ArrayList<>();
    Map<String, String> conf = new TreeMap<>();
    List<Stretch> won = new ArrayList<>();
    long saved = 0;
    for (Finding one : choose(report.findings())) {
      Stretch stretch = Stretch.lostTo(one, report.stages());
      double seconds = one.tally().totalLostSeconds() * stretch.shareOutside(won);
      // Other passes of a loop may overlap too, but no plan wins more than the run lost.
      long left = Math.round(report.totals().lostSeconds() * 1000) - saved;
      long adds = Math.min(left, Math.round(seconds * 1000));
      won.add(stretch);
      steps.add(new Step(one.id(), adds / 1000.0));
      saved += adds;
      Fix fix = Objects.requireNonNull(one.fix());
      conf.putAll(fix.confOptions().isEmpty() ? Map.of() : fix.settings());
    }
    return new FixPlan(saved / 1000.0, conf, steps);
  }

  /** The end of a finding's stage, for as long as its fix would take off that stage. */
  private record Stretch(long from, long until) {
    static Stretch lostTo(Finding finding, List<StageRow> stages) {
      long until =
          stages.stream()
              .filter(row -> Objects.equals(row.stageId(), finding.source().stageId()))
              .mapToLong(StageRow::endMillis)
              .max()
              .orElse(finding.tally().lastSeenAt().toEpochMilli());
      double lost = Objects.requireNonNullElse(finding.loss().lostSeconds(), 0.0);
      return new Stretch(until - Math.max(1, Math.round(lost * 1000)), until);
    }

    double shareOutside(List<Stretch> others) {
      long outside = 0;
      long reached = from;
      for (Stretch other :
          others.stream().sorted(Comparator.comparingLong(Stretch::from)).toList()) {
        outside += Math.max(0, Math.min(until, other.from) - reached);
        reached = Math.max(reached, other.until);
      }
      return (double) (outside + Math.max(0, until - reached)) / (until - from);
    }
  }

  /** Empty for a single step, which its finding describes well enough. */
  public String headline() {
    return steps.size() < 2
        ? ""
        : "These %d fixes can be made together%s."
            .formatted(
                steps.size(),
                savedSeconds < 0.1 ? "" : ", and save about " + Words.seconds(savedSeconds));
  }
}
