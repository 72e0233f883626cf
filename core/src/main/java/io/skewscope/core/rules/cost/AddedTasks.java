package io.skewscope.core.rules.cost;

import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.remedy.SparkSetting;
import io.skewscope.core.rules.seen.HotPartition;
import io.skewscope.core.stage.TaskRun;

/**
 * What it costs to start the further tasks and stages that a remedy makes, and to open their files.
 */
final class AddedTasks {
  /** Roughly, for AQE to plan a stage, and for Spark to generate and compile its code. */
  private static final long MILLIS_PER_STAGE = 200;

  private AddedTasks() {}

  static double millis(Remedy remedy, HotPartition hot) {
    // Every slot waits while a stage is prepared.
    long idle = stages(remedy) * MILLIS_PER_STAGE * hot.stage().slots();
    return count(remedy, hot) * millisOfEach(hot) + (double) idle;
  }

  /** One for each shuffle or broadcast that its code has, and the job's own step has not. */
  private static int stages(Remedy remedy) {
    if (remedy instanceof Remedy.Salt salt) {
      return salt.inUseOnly() ? 3 : 0;
    }
    return remedy instanceof Remedy.WindowBuckets ? 6 : remedy instanceof Remedy.TwoPhase ? 1 : 0;
  }

  private static long count(Remedy remedy, HotPartition hot) {
    long mergedAway = Math.max(0, hot.shuffle().partitions() - hot.branch().branch().tasks());
    if (remedy.splitsPartition() || remedy instanceof Remedy.Rebalance) {
      return Math.max(0, remedy.pieces() - 1);
    } else if (remedy.settings().values().containsKey(SparkSetting.MERGING)) {
      return mergedAway;
    }
    // These share the key's rows among the partitions, which AQE merges to the peers' size.
    return remedy instanceof Remedy.Salt
            || remedy instanceof Remedy.WindowBuckets
            || remedy instanceof Remedy.TieBreak
        ? Math.min(mergedAway, hot.input().bytes() / Math.max(1, hot.input().peerBytes()))
        : 0;
  }

  /**
   * The time of a task without rows, on the line through the median peer and the hot task; 0
   * without both. It has a limit, since the line also lies high where the hot key's rows are cheap.
   */
  private static double millisOfEach(HotPartition hot) {
    TaskRun task = hot.branch().attemptOf(hot.input().task());
    if (task == null || !task.succeeded()) {
      return 0;
    }
    long peerMillis = hot.branch().peerMedian(task, TaskRun::millis);
    long peerRows = hot.branch().peerMedian(task, peer -> peer.metrics().records());
    long moreRows = task.metrics().records() - peerRows;
    if (moreRows <= 0) {
      return 0;
    }
    double perRow = (double) Math.max(0, task.millis() - peerMillis) / moreRows;
    return Math.min(LeastTime.OVERHEAD_MILLIS, Math.max(0, peerMillis - perRow * peerRows));
  }
}
