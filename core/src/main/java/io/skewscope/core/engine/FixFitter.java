package io.skewscope.core.engine;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.FixPlan;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.rules.remedy.Changes;
import io.skewscope.core.rules.words.FixDraft;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Makes a run's fixes safe together: those of one query agree on each setting, and none is offered
 * for the whole application if it could change another query.
 *
 * @param planned the findings in the run's plan of fixes
 * @param sawAllWork whether these are all the stages of a run that finished its work
 */
record FixFitter(List<Finding> planned, List<StageRow> stages, boolean sawAllWork) {
  static List<Finding> fit(List<Finding> findings, List<StageRow> stages, boolean sawAllWork) {
    FixFitter fitter = new FixFitter(FixPlan.choose(findings), stages, sawAllWork);
    return findings.stream().map(one -> one.withFixes(fix -> fitter.fit(one, fix))).toList();
  }

  private Fix fit(Finding finding, Fix fix) {
    if (!(fix.draft() instanceof FixDraft draft) || draft.needs().isEmpty()) {
      return fix.fitted(Boolean.TRUE.equals(fix.safeAsConf()), "");
    }
    boolean inPlan = planned.stream().anyMatch(one -> one.id().equals(finding.id()));
    Changes values = draft.needs();
    String remarks = "";
    for (Finding other : planned) {
      if (!other.id().equals(finding.id())
          && requireNonNull(other.fix()).draft() instanceof FixDraft others
          && (Objects.equals(finding.source().executionId(), other.source().executionId())
              // A finding in a loop stands for many executions, and names only one of them.
              || (finding.tally().occurrences() + other.tally().occurrences() > 2
                  && draft.query().equals(others.query())))) {
        if (inPlan) {
          values = values.agreeingWith(others.needs());
        } else if (values.contradict(others.needs())) {
          remarks =
              " The fix for %s of this query needs another value of one of these settings, so do not make both."
                  .formatted(FindingText.place(other));
        }
      }
    }
    if (inPlan && ranBesideAnotherQuery(finding)) {
      remarks =
          " Other queries ran at the same time, and get these settings too if they share its session. So give this one its own, from spark.newSession().";
    }
    double spared = values.sparesReadsUpTo();
    boolean safeAsConf =
        sawAllWork
            && fix.technique() == Fix.Technique.SETTINGS
            // A value that the job sets in its code would win over a --conf.
            && draft.ofJob().isEmpty()
            && stagesOfOthers(finding)
                .allMatch(stage -> stage.metrics().shuffleReadBytes().max() <= spared);
    return (values.equals(draft.needs()) ? fix : draft.write(values))
        .fitted(safeAsConf, safeAsConf ? "" : remarks);
  }

  private Stream<StageRow> stagesOfOthers(Finding finding) {
    Long query = finding.source().executionId();
    return stages.stream().filter(stage -> query == null || !query.equals(stage.executionId()));
  }

  private boolean ranBesideAnotherQuery(Finding finding) {
    return stages.stream()
        .filter(own -> Objects.equals(own.stageId(), finding.source().stageId()))
        .anyMatch(
            own ->
                stagesOfOthers(finding)
                    .anyMatch(
                        other ->
                            other.executionId() != null
                                && other.pipeline().equals(own.pipeline())
                                && other.submittedAt().toEpochMilli() < own.endMillis()
                                && own.submittedAt().toEpochMilli() < other.endMillis()));
  }
}
