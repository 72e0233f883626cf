package io.skewscope.core.stage;

import io.skewscope.core.config.AqeSettings;
import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.FileRead;
import io.skewscope.core.event.KeyShare;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.StagePlan;
import io.skewscope.core.plan.TableFormat;
import io.skewscope.core.report.State;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One stage attempt at one moment: all that the rules read.
 *
 * @param now for a stage that is over, its end
 * @param fatalAttempts by partition, over all attempts of the stage
 * @param heartbeatPairs by task attempt, for those that stand out
 */
public record StageView(
    StageKey key,
    JobContext context,
    State state,
    long submitted,
    long now,
    Scheduling scheduling,
    List<BranchView> branches,
    @Nullable StagePlan plan,
    boolean runsPython,
    Inputs inputs,
    Map<Integer, FatalAttempts> fatalAttempts,
    Setbacks setbacks,
    Map<Long, HeartbeatPair> heartbeatPairs) {

  /**
   * How far its tasks have got.
   *
   * @param slots how many tasks the cluster can run at once
   * @param heldSlots how many it still has, since idle executors may have been given back
   * @param meanSlots how many it has had on average since the stage was submitted
   * @param finishedMillis the time of the tasks that have succeeded
   * @param peakRunning how many the stage has run at once
   * @param waitingTasks those not yet launched
   * @param partial whether it runs only some of its partitions, as for LIMIT or a retry
   * @param fixedTasks whether its number of tasks is no matter of cores: under a barrier, with
   *     GPUs, or in a continuous query
   * @param allSeen false where the start or end of a task may have been lost
   * @param finished tests whether a partition has succeeded
   */
  public record Scheduling(
      int slots,
      int heldSlots,
      double meanSlots,
      long finishedMillis,
      int peakRunning,
      int waitingTasks,
      boolean partial,
      boolean fixedTasks,
      boolean allSeen,
      IntPredicate finished) {
    /**
     * Whether it is known to have the tasks that its input gives it, so that more would be
     * possible.
     */
    public boolean couldHaveMoreTasks() {
      return !partial && !fixedTasks && allSeen;
    }
  }

  /**
   * What is known of its input.
   *
   * @param totals the query's operator metrics so far, by accumulator id
   * @param sampledKeys by task
   * @param writerMillis the task time of the stage that last updated a metric
   * @param mapOutputsLost whether its query has lost an executor, and run a stage again for that
   * @param recuts what the extension made of its query's stages, the latest first
   */
  public record Inputs(
      List<ShuffleRead> reads,
      List<FileRead> files,
      Map<Long, Long> totals,
      Map<Integer, List<KeyShare>> sampledKeys,
      LongUnaryOperator writerMillis,
      boolean mapOutputsLost,
      List<Recut> recuts) {}

  public Thresholds thresholds() {
    return context.thresholds();
  }

  public AqeSettings aqe() {
    return context.aqe();
  }

  public int slots() {
    return scheduling.slots();
  }

  public boolean isFinished(int partition) {
    return scheduling.finished().test(partition);
  }

  public List<Join> joins() {
    return plan == null
        ? List.of()
        : plan.operators().stream().map(Join::of).filter(Objects::nonNull).toList();
  }

  public boolean running() {
    return state == State.RUNNING;
  }

  /** Whether it is part of a MERGE, UPDATE or DELETE, whose steps the job did not write. */
  public boolean isOfRowLevelCommand() {
    return plan != null && plan.plan().isOfRowLevelCommand();
  }

  public boolean uses(TableFormat format) {
    return plan != null && plan.plan().uses(format);
  }

  public List<Operator> operators(OperatorKind kind) {
    return plan == null
        ? List.of()
        : plan.operators().stream().filter(one -> one.kind() == kind).toList();
  }

  /** What the extension made of the branch's input, or would have; null if it saw no skew. */
  public @Nullable Recut recutOf(BranchView branch) {
    if (inputs.recuts().isEmpty()) {
      return null;
    }
    Set<Long> read = new HashSet<>();
    if (branch.predicted() != null) {
      branch.predicted().inputs().forEach(input -> read.add(input.read().metricId()));
    } else if (branches.size() == 1) {
      for (Operator exchange : operators(OperatorKind.EXCHANGE)) {
        Operator.Reader reader = exchange.reader();
        read.add(
            reader == null
                ? exchange.metrics().get(OperatorCounts.RECORDS_READ)
                : reader.metrics().get(OperatorCounts.PARTITIONS));
      }
    }
    return inputs.recuts().stream()
        .filter(recut -> read.equals(new HashSet<>(recut.metricIds())))
        .findFirst()
        .orElse(null);
  }

  /** Whether the extension has sized the branch's tasks, and left none too large. */
  public boolean isCured(BranchView branch) {
    Recut recut = recutOf(branch);
    return recut != null && recut.cured();
  }

  /** The shuffle bytes of a task: what it has read or, while it runs, is going to. */
  public long shuffleBytes(BranchView branch, TaskRun task) {
    PredictedLoad predicted = branch.predicted();
    return task.succeeded() || predicted == null
        ? task.metrics().shuffleBytes()
        : Math.max(task.metrics().shuffleBytes(), predicted.bytesOf(task.partition()));
  }

  /** The same for the bytes of its files. */
  public long inputBytes(TaskRun task) {
    long planned = task.succeeded() ? 0 : plannedFileBytes(task.partition());
    return Math.max(task.metrics().inputBytes(), planned);
  }

  /** The name of the file that gives this task most, if no task of its scan has more; else "". */
  public String largestFileOf(int partition) {
    return inputs.files().stream()
        .filter(read -> read.bytesOf(partition) > 0)
        .filter(read -> read.bytesOf(partition) == Arrays.stream(read.taskBytes()).max().orElse(0))
        .map(FileRead::largestFile)
        .findFirst()
        .orElse("");
  }

  /** The length of the file ranges that a task is given; 0 where that is not known. */
  public long plannedFileBytes(int partition) {
    long sum = 0;
    for (FileRead read : inputs.files()) {
      sum += read.bytesOf(partition);
    }
    return sum;
  }
}
