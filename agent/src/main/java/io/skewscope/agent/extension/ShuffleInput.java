package io.skewscope.agent.extension;

import io.skewscope.agent.spark.MapOutputs;
import io.skewscope.agent.spark.Scala;
import io.skewscope.core.recut.Shuffle;
import io.skewscope.core.recut.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec$;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A finished shuffle that a stage reads by key, and Spark's partition specs for that.
 *
 * @param node the AQE read or, without one, the shuffle's stage
 */
record ShuffleInput(SparkPlan node, ShuffleQueryStageExec stage, MapOutputStatistics statistics) {
  /** Null for any other node. */
  static @Nullable ShuffleInput of(SparkPlan node) {
    SparkPlan source =
        node instanceof AQEShuffleReadExec read && !read.isLocalRead() ? read.child() : node;
    return source instanceof ShuffleQueryStageExec stage
            && stage.isMaterialized()
            && stage.mapStats().isDefined()
        ? new ShuffleInput(node, stage, stage.mapStats().get())
        : null;
  }

  Shuffle sizes() {
    return new Shuffle(statistics.bytesByPartitionId(), this::blocksOf);
  }

  private long[] blocksOf(int partition) {
    MapOutputs outputs = MapOutputs.of(statistics.shuffleId());
    return outputs == null
        ? new long[0]
        : IntStream.range(0, outputs.maps())
            .mapToLong(map -> outputs.block(map, partition))
            .toArray();
  }

  /** What each task reads of it. */
  List<Task> tasks() {
    List<Task> tasks = new ArrayList<>();
    if (!(node instanceof AQEShuffleReadExec)) {
      for (int partition = 0; partition < statistics.bytesByPartitionId().length; partition++) {
        tasks.add(whole(partition, partition + 1));
      }
      return tasks;
    }
    for (Object spec : Scala.list(Object.class, node, "partitionSpecs")) {
      if (spec instanceof PartialReducerPartitionSpec piece) {
        Task.Slice slice =
            new Task.Slice(piece.startMapIndex(), piece.endMapIndex(), piece.dataSize());
        tasks.add(new Task(piece.reducerIndex(), piece.reducerIndex() + 1, List.of(slice)));
      } else {
        CoalescedPartitionSpec range = (CoalescedPartitionSpec) spec;
        tasks.add(whole(range.startReducerIndex(), range.endReducerIndex()));
      }
    }
    return tasks;
  }

  private Task whole(int first, int end) {
    long bytes = 0;
    for (int partition = first; partition < end; partition++) {
      bytes += statistics.bytesByPartitionId()[partition];
    }
    return new Task(first, end, List.of(Task.Slice.ofAllMaps(bytes)));
  }

  /** A read of this shuffle by these tasks, of whose slices it is this one. */
  SparkPlan readBy(List<Task> tasks, int input) {
    List<ShufflePartitionSpec> specs = new ArrayList<>();
    for (Task task : tasks) {
      Task.Slice slice = task.slices().get(input);
      specs.add(
          slice.hasAllMaps()
              ? new CoalescedPartitionSpec(
                  task.firstPartition(), task.endPartition(), Option.apply(slice.bytes()))
              : new PartialReducerPartitionSpec(
                  task.firstPartition(), slice.firstMap(), slice.endMap(), slice.bytes()));
    }
    return (SparkPlan) Scala.call(AQEShuffleReadExec$.MODULE$, "apply", stage, Scala.toSeq(specs));
  }

  /** The id by which the listener knows this read, if it is made through that node. */
  long metricIdOf(SparkPlan read) {
    return read instanceof AQEShuffleReadExec
        ? read.metrics().apply("numPartitions").id()
        : ((SparkPlan) stage.shuffle()).metrics().apply("recordsRead").id();
  }
}
