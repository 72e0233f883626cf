package io.skewscope.core.explain;

import io.skewscope.core.detect.Straggler;
import io.skewscope.core.detect.TaskInput;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.TaskMetrics;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.StagePlan;
import io.skewscope.core.report.Reason;
import io.skewscope.core.stage.BranchView;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Why one task straggles. Data comes before machines, since large input also brings GC and spill. A
 * cause counts only if it is large enough to account for a fair part of the delay.
 *
 * @param join the join to blame, if one is
 * @param own the task's figure for the cause, in {@code unit}s, beside its peers'
 */
record StragglerCause(
    Straggler straggler, Reason reason, @Nullable Join join, Unit unit, long own, long peers) {
  private static final double MIN_RATIO = 2;

  /** Sorting and spilling make time grow faster than input, but not by more than this. */
  private static final double MAX_SUPERLINEARITY = 4;

  private static final double MIN_SHARE_OF_DELAY = 1.0 / 3;
  private static final double MAX_BUSY_SHARE_WHEN_WAITING = 0.2;

  enum Unit {
    BYTES,
    ROWS,
    MILLIS
  }

  double ratio() {
    return (double) own / Math.max(1, peers);
  }

  static StragglerCause of(StageView stage, Straggler straggler, boolean onSlowMachine) {
    TaskMetrics metrics = straggler.task().metrics();
    StragglerCause input = largestInput(stage, straggler);
    StragglerCause join = ofJoins(stage, straggler, input);
    if (join != null) {
      return join;
    }
    if (input.ratio() >= Math.max(MIN_RATIO, timeRatio(straggler) / MAX_SUPERLINEARITY)) {
      return input;
    }
    StragglerCause gc = measured(straggler, Reason.GC, Unit.MILLIS, TaskMetrics::gcMillis);
    StragglerCause fetch =
        measured(straggler, Reason.FETCH_WAIT, Unit.MILLIS, TaskMetrics::fetchWaitMillis);
    StragglerCause spill = measured(straggler, Reason.SPILL, Unit.BYTES, TaskMetrics::spillBytes);
    long delay = straggler.task().millis() - straggler.peerMedianMillis();
    StragglerCause longer = gc.own - gc.peers > fetch.own - fetch.peers ? gc : fetch;
    if (longer.own - longer.peers >= delay * MIN_SHARE_OF_DELAY) {
      return longer;
    } else if (onSlowMachine) {
      return new StragglerCause(straggler, Reason.SLOW_EXECUTOR, null, Unit.MILLIS, 0, 0);
    }
    boolean idles = idles(stage, straggler);
    if (!idles && spill.ratio() >= MIN_RATIO && spill.own >= metrics.bytes() / 4) {
      return spill;
    }
    Reason reason = idles ? Reason.WAITING : Reason.UNKNOWN;
    return new StragglerCause(straggler, reason, null, Unit.MILLIS, metrics.cpuMillis(), 0);
  }

  /** Python's CPU time is another process's, which Spark does not count. */
  private static boolean idles(StageView stage, Straggler straggler) {
    long cpu = straggler.task().metrics().cpuMillis();
    return !stage.runsPython()
        && straggler.task().succeeded()
        && cpu != TaskMetrics.UNKNOWN
        && cpu < straggler.task().millis() * MAX_BUSY_SHARE_WHEN_WAITING;
  }

  private static double timeRatio(Straggler straggler) {
    return (double) straggler.task().millis() / Math.max(1, straggler.peerMedianMillis());
  }

  private static StragglerCause measured(
      Straggler straggler, Reason reason, Unit unit, ToLongFunction<TaskMetrics> measure) {
    return new StragglerCause(
        straggler,
        reason,
        null,
        unit,
        measure.applyAsLong(straggler.task().metrics()),
        straggler
            .branch()
            .peerMedian(straggler.task(), peer -> measure.applyAsLong(peer.metrics())));
  }

  /** The measure of input by which the task exceeds its peers most. */
  private static StragglerCause largestInput(StageView stage, Straggler straggler) {
    TaskRun task = straggler.task();
    BranchView branch = straggler.branch();
    StragglerCause shuffle =
        measured(straggler, Reason.DATA_SKEW, Unit.BYTES, TaskMetrics::shuffleBytes);
    StragglerCause files =
        measured(straggler, Reason.INPUT_SKEW, Unit.BYTES, TaskMetrics::inputBytes);
    // Beside its other input, a little of one sort is nothing, however it compares with the peers'.
    boolean shuffled = stage.shuffleBytes(branch, task) > stage.inputBytes(task);
    List<StragglerCause> both =
        shuffled
            ? List.of(
                shuffle.withOwn(stage.shuffleBytes(branch, task)),
                measured(straggler, Reason.DATA_SKEW, Unit.ROWS, TaskMetrics::shuffleRecords))
            : List.of(
                files.withOwn(stage.inputBytes(task)),
                measured(straggler, Reason.INPUT_SKEW, Unit.ROWS, TaskMetrics::inputRecords));
    return both.get(1).ratio() > 1.5 * both.get(0).ratio() ? both.get(1) : both.get(0);
  }

  private StragglerCause withOwn(long value) {
    return new StragglerCause(straggler, reason, join, unit, value, peers);
  }

  private static @Nullable StragglerCause ofJoins(
      StageView stage, Straggler straggler, StragglerCause input) {
    StagePlan plan = stage.plan();
    TaskRun task = straggler.task();
    if (plan == null) {
      return null;
    }
    List<Join> joins = new ArrayList<>(plan.joins());
    // The lowest join first: those above it only pass its rows on.
    Collections.reverse(joins);
    for (Join join : joins) {
      if (!runsIn(join, task, stage)) {
        continue;
      }
      ToLongFunction<TaskRun> rows =
          run -> join.operator().count(OperatorCounts.OUTPUT_ROWS, run.counts());
      StragglerCause output =
          new StragglerCause(
              straggler,
              join.isNonEqui() ? Reason.NON_EQUI_JOIN : Reason.ROW_EXPLOSION,
              join,
              Unit.ROWS,
              rows.applyAsLong(task),
              TaskInput.countedMedian(straggler.branch(), task, rows));
      boolean explodes =
          output.own > MIN_RATIO * task.metrics().records()
              && output.ratio() >= MIN_RATIO * Math.max(1, input.ratio() / MIN_RATIO)
              && output.ratio() >= timeRatio(straggler) / MAX_SUPERLINEARITY;
      if (explodes) {
        return output;
      }
      // Every row of a key meets every other, so a little more input is far more comparisons.
      boolean comparesPairs =
          join.isNonEqui()
              && !idles(stage, straggler)
              && input.ratio() >= (join.keys().isEmpty() ? MIN_RATIO : 1.2)
              && (join.keys().isEmpty() || timeRatio(straggler) > MIN_RATIO * input.ratio());
      if (comparesPairs) {
        return new StragglerCause(
            straggler, Reason.NON_EQUI_JOIN, join, input.unit, input.own, input.peers);
      }
    }
    return null;
  }

  /** In a union, a join may belong to another branch than the task's. */
  private static boolean runsIn(Join join, TaskRun task, StageView stage) {
    return stage.branches().size() == 1
        || join.operator().withinStage().stream()
            .flatMap(operator -> operator.node().metrics().values().stream())
            .anyMatch(id -> task.counts().valueOf(id) > 0);
  }
}
