package io.skewscope.core.sla.history;

import io.skewscope.core.align.PastStage;
import io.skewscope.core.align.StageIdentity;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.report.Drift;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.TaskPoint;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what has changed for the worse in a skewed stage since the earlier runs. */
public final class DriftDetector {
  private static final double MIN_STEP = 1.05;
  private static final double MIN_GROWTH = 1.3;

  private DriftDetector() {}

  /**
   * Compares each of today's unhandled skews with the same stage of the earlier runs.
   *
   * @param slaMillis the time that a run is allowed, or 0
   */
  public static List<Drift> detect(
      History history, List<Finding> findings, List<StageRow> stages, long slaMillis) {
    List<Drift> drifts = new ArrayList<>();
    for (Finding finding : findings) {
      if (finding.kind() != Kind.UNHANDLED_SKEW || history.runs().isEmpty()) {
        continue;
      }
      List<Optional<PastStage>> earlier =
          stages.stream()
              .filter(row -> Objects.equals(row.stageId(), finding.source().stageId()))
              .findFirst()
              .map(StageIdentity::of)
              .map(today -> history.runs().stream().map(run -> worstPass(run, today)).toList())
              .orElse(List.of(Optional.empty()));
      PastStage last = earlier.get(0).orElse(null);
      if (last != null && last.split() && !last.hot()) {
        drifts.add(
            new Drift(
                Drift.Trend.SPLIT_LOST,
                finding.id(),
                "This stage's skew was split in the last run, and not in this one (%s)."
                    .formatted(Words.of(finding.reason())),
                null));
      } else if (last != null) {
        Optional.ofNullable(growth(history, finding, earlier, slaMillis)).ifPresent(drifts::add);
      }
    }
    return drifts;
  }

  /** One finding stands for all passes of a loop, so it is held against the longest. */
  private static Optional<PastStage> worstPass(PastRun run, StageIdentity today) {
    return run.stages().stream()
        .filter(stage -> today.recursIn(stage.identity()))
        .max(Comparator.comparingLong(stage -> stage.end() - stage.start()));
  }

  /** Until a task has ended, its size is a prediction, which errs high. */
  private static double bytesOf(TaskPoint task) {
    return task.bytes()
        / (task.running() || task.seconds() == null ? ShuffleRead.PREDICTION_BIAS : 1);
  }

  private static @Nullable Drift growth(
      History history, Finding finding, List<Optional<PastStage>> earlier, long slaMillis) {
    double today =
        finding.grounds().tasks().stream()
            .filter(TaskPoint::atFault)
            .mapToDouble(DriftDetector::bytesOf)
            .max()
            .orElse(0);
    double first = today;
    int steps = 0;
    for (Optional<PastStage> pass : earlier) {
      PastStage stage = pass.orElse(null);
      if (stage == null
          || stage.split()
          || stage.shuffleBytes().max() * MIN_STEP > first
          || stage.shuffleBytes().max() == 0) {
        break;
      }
      first = stage.shuffleBytes().max();
      steps++;
    }
    if (steps < History.MIN_RUNS || today < first * MIN_GROWTH) {
      return null;
    }
    PastRun lastRun = history.runs().get(0);
    PastStage last = earlier.get(0).orElseThrow();
    double millisPerRun =
        (today - first) / steps * last.seconds().max() * 1000 / last.shuffleBytes().max();
    Integer runsLeft =
        slaMillis == 0 || millisPerRun <= 0
            ? null
            : (int) Math.max(0, Math.floor((slaMillis - lastRun.millis()) / millisPerRun));
    String outlook =
        runsLeft == null
            ? ""
            : runsLeft == 0
                ? " At this rate this run misses the SLA."
                : " At this rate the SLA is missed in " + Words.count(runsLeft, "run") + ".";
    return new Drift(
        Drift.Trend.HOT_PARTITION_GROWING,
        finding.id(),
        "The hot task's input has grown in each of the last %d runs, from %s to %s, which adds about %s a run.%s"
            .formatted(
                steps, Words.bytes(first), Words.bytes(today), Words.millis(millisPerRun), outlook),
        runsLeft);
  }
}
