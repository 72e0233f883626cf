package io.skewscope.core.recut;

import java.util.ArrayList;
import java.util.List;

/**
 * What one task reads: the same partitions of each shuffle.
 *
 * @param slices one for each shuffle
 */
public record Task(int firstPartition, int endPartition, List<Slice> slices) {
  /** The map outputs of one shuffle that a task reads. */
  public record Slice(int firstMap, int endMap, long bytes) {
    private static final int LAST = Integer.MAX_VALUE;

    public static Slice ofAllMaps(long bytes) {
      return new Slice(0, LAST, bytes);
    }

    public boolean hasAllMaps() {
      return endMap == LAST;
    }
  }

  /** Whether some read the same partition, so that its other inputs are read more than once. */
  public static boolean shareAPartition(List<Task> tasks) {
    return tasks.stream().map(Task::firstPartition).distinct().count() < tasks.size();
  }

  public long bytes() {
    return slices.stream().mapToLong(Slice::bytes).sum();
  }

  int partitions() {
    return endPartition - firstPartition;
  }

  Task with(int input, Slice slice) {
    List<Slice> changed = new ArrayList<>(slices);
    changed.set(input, slice);
    return new Task(firstPartition, endPartition, changed);
  }
}
