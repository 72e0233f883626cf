package io.skewscope.core.stage;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one branch's tasks, in bounded space.
 *
 * @param finishedPeers how many non-empty tasks have succeeded
 * @param sample an even sample of those
 * @param notable the slowest, the largest and the latest of the attempts that have ended
 * @param paces by executor, without each one's first tasks
 * @param predicted what the tasks are going to read from shuffles, where that is known
 */
public record BranchView(
    Branch branch,
    long finishedPeers,
    List<TaskRun> sample,
    List<TaskRun> running,
    List<TaskRun> notable,
    Map<String, ExecutorSpeed> paces,
    @Nullable PredictedLoad predicted) {

  /** The running attempts, then the notable ended ones. */
  public Stream<TaskRun> known() {
    return Stream.concat(running.stream(), notable.stream());
  }

  /**
   * The known attempts whose measure is at least {@code floor}, largest first, and no more than
   * {@code limit}.
   */
  public List<TaskRun> greatest(ToLongFunction<TaskRun> measure, long floor, int limit) {
    List<TaskRun> found = new ArrayList<>();
    for (List<TaskRun> tasks : List.of(running, notable)) {
      for (TaskRun task : tasks) {
        if (measure.applyAsLong(task) >= floor) {
          found.add(task);
        }
      }
    }
    found.sort(Comparator.comparingLong(measure).reversed());
    return found.subList(0, Math.min(limit, found.size()));
  }

  /**
   * The attempt that speaks for a partition: its success, else the oldest running, else the last.
   */
  public @Nullable TaskRun attemptOf(int partition) {
    return attemptsOf(one -> one == partition).get(partition);
  }

  /** The same for many partitions at once. */
  public Map<Integer, TaskRun> attemptsOf(IntPredicate partitions) {
    return known()
        .filter(task -> partitions.test(task.partition()))
        .collect(
            toMap(
                TaskRun::partition,
                task -> task,
                BinaryOperator.maxBy(
                    Comparator.comparing(TaskRun::succeeded)
                        .thenComparing(TaskRun::running)
                        .thenComparingLong(
                            task -> task.running() ? task.millis() : task.until()))));
  }

  public boolean isInSample(TaskRun task) {
    for (TaskRun peer : sample) {
      if (peer.partition() == task.partition()) {
        return true;
      }
    }
    return false;
  }

  /** The median of a measure over the finished peers of this task; 0 without any. */
  public long peerMedian(@Nullable TaskRun task, ToLongFunction<TaskRun> measure) {
    long[] values = new long[sample.size()];
    int peers = 0;
    for (TaskRun peer : sample) {
      if (task == null || peer.partition() != task.partition()) {
        values[peers++] = measure.applyAsLong(peer);
      }
    }
    return Medians.upper(Arrays.copyOf(values, peers));
  }

  /** Whether half of this task's launched peers have finished. */
  public boolean canJudge(TaskRun task) {
    long finished = finishedPeers - (task.succeeded() ? 1 : 0);
    return finished > 0 && finished >= running.size() - (task.succeeded() ? 0 : 1);
  }
}
