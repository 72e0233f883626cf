package io.skewscope.core.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the extension made of a stage's skewed input or, where it is not loaded, would have made.
 * Its fields are stored in event logs under these names.
 *
 * @param metricIds one for each shuffle that the tasks read, as {@link ShuffleRead} has it
 * @param applied whether the stage reads its input in the new way
 * @param left why a task is still too large; null if none is
 * @param largest what became of the largest task; null where nothing is changed
 */
public record Recut(
    long executionId,
    List<Long> metricIds,
    boolean applied,
    @Nullable Obstacle left,
    @Nullable Pieces largest)
    implements Event {
  /** The class of the event by which the extension tells listeners and the event log. */
  public static final String SPARK_EVENT = "io.skewscope.SparkListenerRecut";

  /**
   * The tasks that take the place of one.
   *
   * @param formerTask its number, counted from the first task that reads these shuffles
   * @param firstTask the same of the first of them
   * @param bytes what the one task would have read
   * @param mostBytes what the largest of them reads
   * @param rereadBytes what they read beyond that, from the other side of a join
   * @param split whether they share a partition, and are not just fewer partitions each
   */
  public record Pieces(
      int formerTask,
      int firstTask,
      int tasks,
      long bytes,
      long mostBytes,
      long rereadBytes,
      boolean split) {}

  public boolean cured() {
    return applied && left == null && largest != null;
  }

  public boolean wouldCure() {
    return !applied && left == null;
  }
}
