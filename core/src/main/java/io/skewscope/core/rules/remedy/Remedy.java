package io.skewscope.core.rules.remedy;

import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.event.Recut;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.Side;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.rules.seen.FileUse;
import io.skewscope.core.rules.seen.HotPartition;
import io.skewscope.core.rules.seen.TaskSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing to do. It holds no words and no code: those and its price are made from it. */
public sealed interface Remedy {
  /** All the settings that it needs. */
  default Changes settings() {
    return Changes.NONE;
  }

  /** How many tasks it makes of each one at fault; 0 where it does not say. */
  default long pieces() {
    return 0;
  }

  /** Whether each of those tasks reads the partition of the join's other side. */
  default boolean splitsPartition() {
    return this instanceof Split || (this instanceof LoadExtension load && load.cut().split());
  }

  /** The candidates that are not null, in their order. */
  static List<Remedy> those(@Nullable Remedy... candidates) {
    return Stream.of(candidates).filter(Objects::nonNull).toList();
  }

  /** Changes settings, and nothing else. */
  sealed interface BySettings extends Remedy {}

  /** Rewrites a join. */
  sealed interface OfJoin extends Remedy {
    Join join();
  }

  /** Has AQE split this partition, and with {@code alsoEarlier} that of the join before. */
  record Split(HotPartition hot, Changes settings, long pieces, boolean alsoEarlier)
      implements BySettings {}

  /** Has the extension cut the task up in this way. */
  record LoadExtension(ExtensionSettings job, Recut.Pieces cut) implements Remedy {
    @Override
    public long pieces() {
      return Math.max(2, Math.round((double) cut.bytes() / Math.max(1, cut.mostBytes())));
    }
  }

  /** Has AQE broadcast a side of this size. */
  record AutoBroadcast(Join join, Side small, long bytes, Changes settings) implements BySettings {}

  record Configure(Aim aim, Changes settings, long pieces) implements BySettings {}

  /** What settings are to bring about. */
  enum Aim {
    READ_LOCALLY,
    KEEP_PARTITIONS,
    MORE_PARTITIONS,
    ENOUGH_TASKS,
    DELTA_WRITES_UNSHUFFLED,
    SHUFFLE_FEW_BUCKETS,
    COMBINE_HOT_BUCKET,
    SPLIT_HOT_BUCKET
  }

  /** Hints a broadcast of a side of this size, which is 0 if AQE broadcasts it already. */
  record Broadcast(Join join, Side small, long bytes) implements OfJoin {}

  /** Deals one side's rows out evenly, and broadcasts the other. */
  record SpreadSide(Join join, Side side, int ways, Uneven uneven) implements OfJoin {}

  /** What is uneven about that side. */
  enum Uneven {
    KEYS,
    BUCKETS,
    COST_OF_ROWS
  }

  /** Copies the other side for every salt or, with {@code inUseOnly}, for those of its matches. */
  record Salt(Join join, Side side, int salts, boolean inUseOnly, Changes settings)
      implements OfJoin {}

  record RouteAround(Join join, HotPartition hot, HotKey key) implements OfJoin {}

  record DistinctKeys(Join join, HotPartition hot) implements OfJoin {}

  record DropRepartition(Join join, Side side, Changes settings) implements OfJoin {}

  /** With {@code savesPairs} the time goes into pairs that do not match, which then never meet. */
  record RangeBuckets(Join join, boolean savesPairs) implements OfJoin {}

  /** Adds a repartition without a key. */
  record Repartition(After after, int ways) implements Remedy {}

  /** The step whose rows are repartitioned. */
  enum After {
    READ,
    EXPLODE,
    LIMIT
  }

  /** Raises the number of partitions that the job asks for. */
  record MorePartitions(int from, int to, long pieces, boolean keyed, boolean onlyWrites)
      implements Remedy {}

  /** Starts a stream anew with this many shuffle partitions. */
  record NewCheckpoint(int partitions) implements Remedy {}

  record Uncoalesce(Instead instead, int tasks, int slots, long pieces) implements Remedy {}

  /** What takes the place of a coalesce. */
  enum Instead {
    REPARTITION,
    REPARTITION_IF_UNSORTED,
    SORT_LAST,
    NOTHING
  }

  record Rebalance(HotPartition hot, Changes settings, long pieces) implements Remedy {}

  record TwoPhase(HotPartition hot, int salts, Changes settings) implements Remedy {}

  record WindowBuckets(Operator window, Changes settings) implements Remedy {}

  record TieBreak(HotPartition hot, Changes settings) implements Remedy {}

  /** Leaves the hot key out or takes a finer one, since this operator must have it in one task. */
  record ChangeKey(HotPartition hot, Operator gatherer) implements Remedy {}

  /** Drops a repartition that keeps an aggregation from shrinking its rows on the map side. */
  record CombineFirst(HotPartition hot) implements Remedy {}

  record PartitionJdbc(int connections) implements Remedy {}

  /** Stores the input in this many files or, with 0, in as many as it has tasks. */
  record StoreAsParquet(String file, int files) implements Remedy {}

  record SmallerRowGroups(TaskSource.Sort source) implements Remedy {}

  record MoreSplits(TaskSource.Sort source) implements Remedy {}

  record RebalanceWrite(FileUse write, long files, Changes settings) implements Remedy {}

  record FewerFolders(FileUse write) implements Remedy {}

  record Compact(Operator scan, long files, Changes settings) implements Remedy {}

  /** Needs a decision by the job's owner, and reads the same for every job. */
  enum Tip implements Remedy {
    GET_EXECUTORS,
    FAIR_POOLS,
    SMALLER_PLAN,
    DUMP_DRIVER,
    LOOK_UP_LESS,
    LIST_LESS,
    COMMIT_LESS,
    BROADCAST_LESS,
    WORK_ON_EXECUTORS,
    FIND_THE_WAIT,

    MORE_THAN_ONE_PARTITION,
    COMBINE_RDD,
    FIND_KEYS,
    LOWER_OWN_ADVISORY_SIZE,
    FINER_REPARTITION,
    FINER_ICEBERG_WRITE,
    KEEP_MAP_OUTPUTS,
    JOIN_KEY_APART,
    PLAN_BROADCAST,
    SPREAD_BEFORE_STATEMENT,
    NOT_EXISTS,
    FINER_BUCKETS,
    MORE_HEAP,
    CHECK_NETWORK,
    REPLACE_MACHINE,
    TIME_OUT_CALLS,
    SMALLER_PARTITIONS,
    MORE_MEMORY,
    DUMP_THREADS,
    DUMP_LONE_TASK,
    SMALLER_DELTA_BINS,
    SPREAD_AFTER_AGGREGATION,
    KEEP_EXECUTORS,
    LARGER_CONTAINERS,
    CHECK_SHUFFLE_SERVERS,
    MEND_FAILURE,
    EQUAL_KEYS,
    SEE_FIRST_OPERATOR,
    SMALLER_TASKS,
    SEE_TIMELINE,
    BARE_COLUMN
  }
}
