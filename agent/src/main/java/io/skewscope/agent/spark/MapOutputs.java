package io.skewscope.agent.spark;

import io.skewscope.core.config.AqeSettings;
import java.util.Arrays;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.HighlyCompressedMapStatus;
import org.apache.spark.scheduler.MapStatus;
import org.jspecify.annotations.Nullable;

/** A copy of the statuses of one shuffle's map tasks, to be read outside Spark's lock. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record MapOutputs(MapStatus[] statuses) {

  /** Null if the shuffle is gone, or an output was lost with its executor. */
  public static @Nullable MapOutputs of(int shuffleId) {
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    ShuffleStatus status = Scala.orNull(tracker.shuffleStatuses().get(shuffleId));
    MapStatus[] copy = status == null ? null : status.withMapStatuses(all -> all.clone());
    return copy == null || Arrays.asList(copy).contains(null) ? null : new MapOutputs(copy);
  }

  public int maps() {
    return statuses.length;
  }

  MapStatus status(int map) {
    return statuses[map];
  }

  public long block(int map, int partition) {
    return statuses[map].getSizeForBlock(partition);
  }

  /** Whether most blocks are reported as their map's average. */
  boolean areAveraged() {
    return statuses.length > 0
        && statuses[0] instanceof HighlyCompressedMapStatus
        && SparkEnv.get().conf().getDouble(AqeSettings.ACCURATE_BLOCK_FACTOR, -1) <= 0;
  }

  /** The size of each partition; null if adding them up takes too long. */
  long @Nullable [] partitionBytes(int partitions, Budget budget) {
    long[] bytes = new long[partitions];
    long toEach = 0;
    for (MapStatus status : statuses) {
      if (budget.isSpent()) {
        return null;
      } else if (status instanceof HighlyCompressedMapStatus averaged && AveragedBlocks.READABLE) {
        toEach += AveragedBlocks.addExceptions(averaged, bytes);
      } else {
        for (int partition = 0; partition < partitions; partition++) {
          bytes[partition] += status.getSizeForBlock(partition);
        }
      }
    }
    for (int partition = 0; partition < partitions; partition++) {
      bytes[partition] += toEach;
    }
    return bytes;
  }
}
