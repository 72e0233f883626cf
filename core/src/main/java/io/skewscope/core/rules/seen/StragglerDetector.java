package io.skewscope.core.rules.seen;

import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.stage.BranchView;
import io.skewscope.core.stage.Medians;
import io.skewscope.core.stage.PredictedLoad;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/**
 * Finds tasks that take over factor times their peers' median, and at least the minimum delay
 * longer. It judges once half of the launched peers have finished, and discounts {@link WarmUp}.
 */
public final class StragglerDetector {
  private static final int MAX_PER_BRANCH = 256;

  /** A task, running or ended, that takes far longer than its peers. */
  public record Straggler(BranchView branch, TaskRun task, long peerMedianMillis) {}

  private StragglerDetector() {}

  /** Slowest first within each branch, and one attempt for each partition. */
  public static List<Straggler> detect(StageView stage) {
    return stage.branches().stream().flatMap(branch -> detect(stage, branch).stream()).toList();
  }

  private static List<Straggler> detect(StageView stage, BranchView branch) {
    List<TaskRun> slow =
        branch.greatest(TaskRun::millis, stage.thresholds().minDelayMillis(), MAX_PER_BRANCH);
    if (slow.isEmpty()) {
      return List.of();
    }
    long[] finished = sortedMillis(branch.sample());
    long withRunning = medianWithRunning(branch, finished);
    long lower = Medians.lower(finished);
    long upper = Medians.upper(finished);
    WarmUp warmUp = new WarmUp(stage, branch);
    Map<Integer, Straggler> found = new LinkedHashMap<>();
    for (TaskRun task : slow) {
      // A running peer's time is a lower bound: it may raise the median, never lower it.
      long median = Math.max(withRunning, task.succeeded() ? lower : upper);
      // The warm-up is costly to work out, so the task is first tested without it.
      if (branch.canJudge(task)
          && stage.thresholds().straggles(task.millis(), median)
          && stage.thresholds().straggles(task.millis() - warmUp.of(task, median), median)
          && !onlyMergesMore(stage, branch, task, median)) {
        found.putIfAbsent(task.partition(), new Straggler(branch, task, median));
      }
    }
    return List.copyOf(found.values());
  }

  private static long medianWithRunning(BranchView branch, long[] finished) {
    // The sample stands for more tasks than it holds, so the running ones are thinned to match.
    double stride = finished.length == 0 ? 1 : (double) branch.finishedPeers() / finished.length;
    long[] running = sortedMillis(branch.running());
    int thinned = (int) (running.length / stride);
    long[] all = Arrays.copyOf(finished, finished.length + thinned);
    for (int i = 0; i < thinned; i++) {
      all[finished.length + i] = running[(int) (i * stride)];
    }
    return Medians.lower(all);
  }

  private static long[] sortedMillis(List<TaskRun> tasks) {
    return tasks.stream().mapToLong(TaskRun::millis).sorted().toArray();
  }

  /** AQE's merging or the extension gave it more than the median task, and it keeps pace. */
  private static boolean onlyMergesMore(
      StageView stage, BranchView branch, TaskRun task, long median) {
    PredictedLoad load = branch.predicted();
    if (load == null || load.peerMedianBytes() == 0 || load.has(ShuffleRead.Sizes.AVERAGED)) {
      return false;
    }
    double share = (double) load.bytesOf(task.partition()) / load.peerMedianBytes();
    LongPredicate standsOut = bytes -> bytes > 2 * load.peerMedianBytes();
    return standsOut.test(load.bytesOf(task.partition()))
        && !stage.thresholds().straggles(task.millis(), (long) (median * share))
        && (stage.isCured(branch) || Merging.explains(stage, load, task.partition(), standsOut));
  }
}
