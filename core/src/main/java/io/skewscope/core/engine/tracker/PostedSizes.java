package io.skewscope.core.engine.tracker;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.config.AqeSettings;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.RddNode;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.plan.Node;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.stage.Branch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The task sizes that AQE posts as driver metrics just before a stage is submitted. They are all
 * that an event log has to tell of a task before it ends.
 */
final class PostedSizes {
  private static final String SIZES = "partition data size";
  private static final String SKEWED_PARTITIONS = "number of skewed partitions";
  private static final String SKEWED_SPLITS = "number of skewed partition splits";
  private static final int MAX_PENDING = 256;

  /** One update for each AQE read, in the order in which their RDDs were made. */
  private final Deque<OperatorCounts> pending = new ArrayDeque<>();

  private record Read(Operator exchange, Operator.Reader reader, OperatorCounts update) {
    long metric(String name) {
      Long id = reader.metrics().get(name);
      return id == null ? 0 : update.valueOf(id);
    }

    long[] sizes() {
      long id = reader.metrics().getOrDefault(SIZES, ShuffleRead.NO_METRIC);
      return IntStream.range(0, update.size())
          .filter(i -> update.id(i) == id)
          .mapToLong(update::value)
          .toArray();
    }
  }

  void add(OperatorCounts update) {
    if (update.size() > 0) {
      pending.addLast(update);
    }
    if (pending.size() > MAX_PENDING) {
      pending.removeFirst();
    }
  }

  /** Takes the updates that belong to this stage. */
  List<ShuffleRead> take(
      Plan plan, List<Branch> branches, Predicate<Operator> inStage, AqeSettings aqe) {
    List<Read> candidates = new ArrayList<>();
    for (OperatorCounts update : pending) {
      plan.withMetric(update.id(0)).stream()
          .filter(operator -> operator.reader() != null && inStage.test(operator))
          .findFirst()
          .ifPresent(
              operator ->
                  candidates.add(new Read(operator, requireNonNull(operator.reader()), update)));
    }
    List<ShuffleRead> reads = new ArrayList<>();
    for (Branch branch : branches) {
      List<Read> taken = new ArrayList<>();
      for (RddNode rdd : branch.shuffleRdds()) {
        candidates.stream()
            .filter(
                read ->
                    rdd.scope().contains("ShuffleRead")
                        && read.metric(OperatorCounts.PARTITIONS) == rdd.partitions())
            .findFirst()
            .ifPresent(taken::add);
        candidates.removeAll(taken);
      }
      taken.forEach(read -> pending.remove(read.update()));
      if (branch.aligned()
          && taken.size() == branch.shuffleRdds().size()
          && taken.stream().allMatch(read -> read.sizes().length == branch.tasks())) {
        taken.forEach(read -> reads.add(toShuffleRead(read, taken, branch, aqe)));
      }
    }
    return reads;
  }

  private static ShuffleRead toShuffleRead(
      Read read, List<Read> together, Branch branch, AqeSettings aqe) {
    boolean averaged =
        read.exchange().publishedNode() instanceof Node.Exchange exchange
            && exchange.partitions() > aqe.averagedAbove();
    BitSet split = new BitSet();
    splitTasks(read, together).stream().forEach(task -> split.set(task + branch.first()));
    return new ShuffleRead(
        read.update().id(0),
        averaged ? ShuffleRead.Sizes.AVERAGED : ShuffleRead.Sizes.ACCURATE,
        branch.first(),
        read.sizes(),
        split,
        (int) read.metric(SKEWED_PARTITIONS),
        null);
  }

  /**
   * The log gives only how many pieces there are. In a join, the pieces of one partition are
   * neighbours that all read the same size from the other side.
   */
  private static BitSet splitTasks(Read read, List<Read> together) {
    long[] sizes = read.sizes();
    BitSet tasks = new BitSet();
    Read other =
        together.stream().filter(candidate -> !candidate.equals(read)).findFirst().orElse(null);
    if (read.metric(SKEWED_SPLITS) == 0) {
      return tasks;
    } else if (other == null || other.metric(SKEWED_SPLITS) > 0) {
      IntStream.range(0, sizes.length)
          .boxed()
          .sorted(Comparator.comparingLong(task -> -sizes[task]))
          .limit(Math.max(0, read.metric(SKEWED_SPLITS)))
          .forEach(tasks::set);
      return tasks;
    }
    long[] otherSizes = other.sizes();
    List<int[]> runs = new ArrayList<>();
    for (int start = 0, end = 1; end <= sizes.length; end++) {
      if (end == sizes.length || otherSizes[end] != otherSizes[start]) {
        if (end - start > 1) {
          runs.add(new int[] {start, end});
        }
        start = end;
      }
    }
    runs.stream()
        .sorted(Comparator.comparingLong(run -> -Arrays.stream(sizes, run[0], run[1]).sum()))
        .limit(Math.max(0, read.metric(SKEWED_PARTITIONS)))
        .forEach(run -> tasks.set(run[0], run[1]));
    return tasks;
  }
}
