package io.skewscope.core.stage;

import io.skewscope.core.config.AqeSettings;
import io.skewscope.core.event.ShuffleRead;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a branch's tasks are going to read from shuffles, summed up once.
 *
 * @param peers how many tasks read anything
 * @param peerMedianBytes the median of those, but for one large task
 * @param largest the tasks that read most, in that order
 */
public record PredictedLoad(
    List<Input> inputs, int peers, long totalBytes, long peerMedianBytes, List<Integer> largest) {
  private static final int MAX_LARGEST = 64;

  /**
   * One shuffle's part in it. The partition figures are 0 where the original sizes are not known.
   *
   * @param aqeMedian the median partition as AQE sees it
   * @param typicalPartition the median of the partitions that are not empty
   */
  public record Input(ShuffleRead read, long taskMedian, long aqeMedian, long typicalPartition) {
    static Input of(ShuffleRead read) {
      ShuffleRead.Partitions partitions = read.partitions();
      return new Input(
          read,
          Medians.lower(read.taskBytes().clone()),
          partitions == null ? 0 : Medians.asAqe(partitions.bytes().clone()),
          partitions == null ? 0 : Medians.lower(Medians.nonZero(partitions.bytes())));
    }

    /** How much the task reads of the one partition that it reads most of. */
    public long pieceBytes(int task) {
      ShuffleRead.Partitions partitions = read.partitions();
      return partitions == null || !read.covers(task)
          ? read.bytesOf(task)
          : partitions.heaviestBytes()[task - read.firstTask()];
    }

    /** The size that AQE cuts a skewed partition to. */
    public long splitTarget(AqeSettings aqe) {
      ShuffleRead.Partitions partitions = read.partitions();
      double ordinary =
          partitions == null
              ? taskMedian
              : Arrays.stream(partitions.bytes())
                  .filter(bytes -> bytes <= aqe.splitsAbove(aqeMedian))
                  .average()
                  .orElse(0);
      return Math.max(aqe.advisoryBytes(), (long) ordinary);
    }
  }

  public static @Nullable PredictedLoad of(Branch branch, List<ShuffleRead> reads) {
    if (reads.isEmpty()) {
      return null;
    }
    List<Input> inputs =
        reads.stream()
            .filter(
                r ->
                    r.firstTask() < branch.end()
                        && r.firstTask() + r.taskBytes().length > branch.first())
            .map(Input::of)
            .toList();
    if (inputs.isEmpty()) {
      return null;
    }
    int end =
        inputs.stream()
            .mapToInt(i -> i.read().firstTask() + i.read().taskBytes().length)
            .max()
            .orElseThrow();
    long[] bytes =
        IntStream.range(branch.first(), Math.min(end, branch.end()))
            .mapToLong(task -> bytesOf(inputs, task))
            .toArray();
    long[] sorted = Medians.nonZero(bytes);
    long median = Medians.lower(sorted);
    long floor = sorted.length == 0 ? 1 : sorted[Math.max(0, sorted.length - MAX_LARGEST)];
    List<Integer> largest =
        IntStream.range(0, bytes.length)
            .filter(i -> bytes[i] >= floor && (bytes[i] > median || sorted.length == 1))
            .boxed()
            .sorted(Comparator.comparingLong(i -> -bytes[i]))
            .limit(MAX_LARGEST)
            .map(i -> i + branch.first())
            .toList();
    return new PredictedLoad(
        inputs,
        sorted.length,
        Arrays.stream(sorted).sum(),
        sorted.length > 1 ? median : 0,
        largest);
  }

  private static long bytesOf(List<Input> inputs, int task) {
    long sum = 0;
    for (Input input : inputs) {
      sum += input.read().bytesOf(task);
    }
    return sum;
  }

  public long bytesOf(int task) {
    return bytesOf(inputs, task);
  }

  public boolean has(ShuffleRead.Sizes sizes) {
    return inputs.stream().anyMatch(input -> input.read().sizes() == sizes);
  }

  /** Whether the partitions behind the tasks are known. */
  public boolean knowsPartitions() {
    return inputs.stream().allMatch(input -> input.read().partitions() != null);
  }
}
