package io.skewscope.core.rules.seen;

import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.report.State;
import io.skewscope.core.stage.BranchView;
import io.skewscope.core.stage.PredictedLoad;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds hot tasks: over the threshold, and over factor times the median of the other non-empty
 * tasks of their branch. A task without peers is hot at four times the threshold, if slots are
 * idle. It is judged on the predicted sizes, and on measured ones where those are missing or blind.
 */
public final class SkewDetector {
  private static final int MAX_MEASURED = 64;

  private SkewDetector() {}

  /** Largest first. */
  public static List<HotTask> detect(StageView stage) {
    Map<Integer, HotTask> hot = new HashMap<>();
    for (BranchView branch : stage.branches()) {
      PredictedLoad predicted = branch.predicted();
      if (predicted != null && !stage.isCured(branch)) {
        predicted(stage, branch, predicted).forEach(task -> hot.put(task.partition(), task));
      }
      if (predicted == null || predicted.has(ShuffleRead.Sizes.AVERAGED)) {
        measured(stage, branch).forEach(task -> hot.put(task.partition(), task));
      }
    }
    return hot.values().stream()
        .sorted(
            Comparator.comparingLong(HotTask::bytes).reversed().thenComparing(HotTask::partition))
        .toList();
  }

  private static LongPredicate hotness(StageView stage, long peerMedian) {
    Thresholds thresholds = stage.thresholds();
    if (peerMedian > 0) {
      return bytes -> thresholds.isHot(bytes, peerMedian);
    }
    boolean slotsIdle = stage.slots() > stage.branches().size();
    return bytes -> slotsIdle && thresholds.isLargeAlone(bytes);
  }

  private static List<HotTask> predicted(StageView stage, BranchView branch, PredictedLoad load) {
    LongPredicate isHot = hotness(stage, load.peerMedianBytes());
    List<HotTask> hot = new ArrayList<>();
    for (int task : load.largest()) {
      long bytes = load.bytesOf(task);
      boolean standsOut =
          load.has(ShuffleRead.Sizes.BY_MAP)
              ? branch.branch().tasks() > 1 && isHot.test(bytes)
              : (isHot.test(bytes) && !Merging.explains(stage, load, task, isHot))
                  || Merging.hides(stage, load, task);
      if (!standsOut || isFairPiece(stage, load, task, isHot)) {
        continue;
      }
      TaskRun attempt = branch.attemptOf(task);
      if (stillExpected(stage, task, bytes, attempt)) {
        hot.add(new HotTask(branch, task, bytes, load.peerMedianBytes(), attempt));
      }
    }
    return hot;
  }

  /** A piece of a split that is under twice AQE's target, with no hot partition beside it. */
  private static boolean isFairPiece(
      StageView stage, PredictedLoad load, int task, LongPredicate isHot) {
    return load.inputs().stream().anyMatch(input -> input.read().splitTasks().get(task))
        && load.inputs().stream()
            .allMatch(
                input ->
                    input.read().splitTasks().get(task)
                        ? input.read().bytesOf(task) / 2 < input.splitTarget(stage.aqe())
                        : !isHot.test(input.read().bytesOf(task)));
  }

  /** A prediction is withdrawn when the task is not run, or ends without reading the bytes. */
  private static boolean stillExpected(
      StageView stage, int task, long bytes, @Nullable TaskRun attempt) {
    if (stage.isFinished(task)) {
      return attempt != null && attempt.metrics().shuffleBytes() >= bytes / 2;
    }
    return attempt != null
        || stage.fatalAttempts().containsKey(task)
        || (!stage.scheduling().partial() && stage.state() != State.SUCCEEDED);
  }

  private static List<HotTask> measured(StageView stage, BranchView branch) {
    List<HotTask> hot = new ArrayList<>();
    List<TaskRun> large =
        branch.greatest(TaskRun::shuffleBytes, stage.thresholds().skewBytes() + 1, MAX_MEASURED);
    long ofAll = large.isEmpty() ? 0 : branch.peerMedian(null, TaskRun::shuffleBytes);
    Set<Integer> judged = new HashSet<>();
    for (TaskRun task : large) {
      long bytes = task.metrics().shuffleBytes();
      long median =
          branch.sample().size() > 64 ? ofAll : branch.peerMedian(task, TaskRun::shuffleBytes);
      if (judged.add(task.partition())
          && (median > 0 ? branch.canJudge(task) : isAlone(stage, branch, task))
          && hotness(stage, median).test(bytes)
          && !isAqesDoing(stage, branch, task, hot.isEmpty())) {
        hot.add(
            new HotTask(
                branch, task.partition(), bytes, median, branch.attemptOf(task.partition())));
      }
    }
    return hot;
  }

  private static boolean isAlone(StageView stage, BranchView branch, TaskRun task) {
    return !stage.scheduling().partial()
        && stage.scheduling().waitingTasks() == 0
        && branch.branch().aligned()
        && branch.running().stream().allMatch(other -> other.partition() == task.partition());
  }

  /** Whether AQE chose this size: by merging or by splitting. */
  private static boolean isAqesDoing(
      StageView stage, BranchView branch, TaskRun task, boolean largest) {
    long bytes = task.metrics().shuffleBytes();
    PredictedLoad predicted = branch.predicted();
    if (predicted != null) {
      // Averages make every task look larger than most are, so only their ratios tell.
      long peers = branch.peerMedian(task, TaskRun::shuffleBytes);
      double scale =
          peers > 0 && predicted.peerMedianBytes() > 0
              ? (double) peers / predicted.peerMedianBytes()
              : 1;
      return bytes < 2 * Math.min(1, scale) * predicted.bytesOf(task.partition());
    }
    List<Operator> exchanges = TaskInput.exchangesReadBy(stage, task);
    return (exchanges.stream().anyMatch(exchange -> exchange.isRead(Operator.Reader::split))
            && bytes / 2 < stage.aqe().advisoryBytes())
        || (exchanges.stream().anyMatch(exchange -> exchange.isRead(Operator.Reader::coalesced))
            && (!largest || branch.branch().tasks() <= 2)
            && bytes <= stage.aqe().mergesUpTo(Long.MAX_VALUE, 1));
  }
}
