package io.skewscope.core.recut;

import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Obstacle.Kind;
import io.skewscope.core.event.Recut;
import io.skewscope.core.stage.Medians;
import io.skewscope.core.stage.SlotTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a stage should read its shuffles, from their sizes, its operators and the slots. The
 * extension applies the answer, and the listener asks for it to tell whether the extension would
 * have helped. Before a stage runs, bytes stand in for time.
 */
public final class Recutter {
  /** Starting a task costs as much as reading the skew threshold divided by this: 1 MiB of 64. */
  private static final int THRESHOLD_IN_TASK_STARTS = 64;

  /** How many times as costly a merged range is taken to be when it goes through a UDF. */
  private static final int WEIGHT_OF_USERS_CODE = 256;

  /** These two bound the driver's work. Only the largest of the hot partitions are split. */
  private static final int MAX_HOT_PARTITIONS = 100;

  private static final int MAX_NEW_TASKS_PER_SLOT = 64;

  /**
   * The answer.
   *
   * @param tasks those that were given, if {@code largest} is null
   * @param left why a task is still too large; null if none is
   */
  public record Reading(
      List<Task> tasks, @Nullable Obstacle left, Recut.@Nullable Pieces largest) {}

  private final Flow flow;
  private final List<Shuffle> shuffles;
  private final List<Task> given;
  private final int slots;
  private final Thresholds thresholds;
  private final long[] partitionBytes;
  private final long medianPartition;
  private final long leastToSplit;
  private final long costlyAbove;
  private final List<@Nullable Obstacle> againstSplitting = new ArrayList<>();
  private final Map<List<Integer>, long[]> blocks = new HashMap<>();

  private Recutter(Flow flow, List<Task> given, int slots, Thresholds thresholds) {
    this.flow = flow;
    this.shuffles = flow.reads().stream().map(Flow.Read::shuffle).toList();
    this.given = given;
    this.slots = slots;
    this.thresholds = thresholds;
    partitionBytes = new long[shuffles.get(0).partitionBytes().length];
    Arrays.setAll(partitionBytes, partition -> whole(partition, partition + 1).bytes());
    long[] sorted = partitionBytes.clone();
    medianPartition = Medians.asAqe(sorted);
    leastToSplit = sorted[Math.max(0, sorted.length - MAX_HOT_PARTITIONS)];
    boolean usersCode =
        flow.all().anyMatch(one -> one instanceof Flow.Step step && step.runsUsersCode());
    costlyAbove = usersCode ? leastOfInterest(thresholds) : thresholds.skewBytes();
  }

  /** No stage is changed unless one of its tasks reads more than this. */
  public static long leastOfInterest(Thresholds thresholds) {
    return thresholds.skewBytes() / WEIGHT_OF_USERS_CODE;
  }

  /**
   * Null where no task is too large.
   *
   * @param flow whose shuffles all have the same number of partitions
   * @param tasks as AQE has planned them
   */
  public static @Nullable Reading decide(
      Flow flow, List<Task> tasks, int slots, Thresholds thresholds) {
    Recutter recutter = new Recutter(flow, tasks, Math.max(1, slots), thresholds);
    Task worst = recutter.largestAtFault();
    return worst == null ? null : recutter.decide(worst);
  }

  /** The largest task that has a hot partition, or merges so many that slots would stand idle. */
  private @Nullable Task largestAtFault() {
    long[] filled = Medians.nonZero(given.stream().mapToLong(Task::bytes).toArray());
    double usual = filled.length < slots ? 0 : thresholds.skewFactor() * Medians.lower(filled);
    return given.stream()
        .filter(
            task ->
                hasHotPartition(task)
                    || (task.partitions() > 1
                        && task.bytes() > Math.max((double) costlyAbove, usual)))
        .max(Comparator.comparingLong(Task::bytes))
        .orElse(null);
  }

  private Reading decide(Task worst) {
    Obstacle unproven = Safety.againstAnyCut(flow);
    if (unproven != null) {
      return new Reading(given, unproven, null);
    }
    flow.reads().forEach(read -> againstSplitting.add(Safety.againstSplitting(flow, read.id())));
    // Tasks that all start at once end with the largest.
    double before = given.size() <= slots ? largestOf(given) + startCost() : timeOf(given);
    double least = before * (1 - SlotTime.SHARE_THAT_MATTERS);
    long chosen = 0;
    for (long target = worst.bytes() / 2; target >= startCost(); target /= 2) {
      List<Task> tasks = cut(given, target);
      if (tasks.size() > given.size() + MAX_NEW_TASKS_PER_SLOT * slots) {
        break;
      } else if (tasks.size() > given.size() && timeOf(tasks) < least) {
        least = timeOf(tasks);
        chosen = target;
      }
    }
    if (chosen == 0) {
      return new Reading(given, whyNotSmaller(worst), null);
    }
    List<Task> tasks = cut(given, chosen);
    Recut.Pieces pieces = piecesOf(worst, chosen);
    // Other tasks may have gained by their cuts while this one stayed as it was.
    boolean shrank = 2 * pieces.mostBytes() <= worst.bytes() + worst.bytes() / 4;
    return new Reading(tasks, shrank ? whyLeft(tasks, chosen) : whyNotSmaller(worst), pieces);
  }

  private Recut.Pieces piecesOf(Task task, long target) {
    List<Task> pieces = cut(List.of(task), target);
    return new Recut.Pieces(
        given.indexOf(task),
        cut(given.subList(0, given.indexOf(task)), target).size(),
        pieces.size(),
        task.bytes(),
        largestOf(pieces),
        Math.max(0, pieces.stream().mapToLong(Task::bytes).sum() - task.bytes()),
        Task.shareAPartition(pieces));
  }

  /** Null if what is left of each partition is near the target, or near a slot's share of all. */
  private @Nullable Obstacle whyLeft(List<Task> tasks, long target) {
    Task largest = Collections.max(tasks, Comparator.comparingLong(Task::bytes));
    boolean outlasts =
        largest.bytes() > Math.max((double) costlyAbove, 1.5 * workOf(tasks) / slots);
    return outlasts || (hasHotPartition(largest) && thresholds.isHot(largest.bytes(), target))
        ? whyNotSmaller(largest)
        : null;
  }

  private Obstacle whyNotSmaller(Task task) {
    Task largest =
        Collections.max(cut(List.of(task), startCost()), Comparator.comparingLong(Task::bytes));
    if (2 * largest.bytes() < task.bytes()) {
      return Kind.NO_GAIN.at("");
    }
    int input = heaviestInput(whole(largest.firstPartition(), largest.endPartition()), any -> true);
    Obstacle unsafe = againstSplitting.get(input);
    if (unsafe != null) {
      return unsafe;
    } else if (!hasHotPartition(largest)) {
      return Kind.UNDER_THRESHOLD.at("");
    } else if (blocksOf(largest, input).length == 0) {
      return Kind.MAP_OUTPUTS_LOST.at("");
    } else if (partitionBytes[largest.firstPartition()] < leastToSplit) {
      return Kind.NO_GAIN.at("");
    }
    boolean mostlyCopies = 2 * largest.slices().get(input).bytes() <= largest.bytes();
    return (mostlyCopies ? Kind.NO_GAIN : Kind.ONE_MAP_OUTPUT).at("");
  }

  private List<Task> cut(List<Task> tasks, long target) {
    List<Task> cut = new ArrayList<>();
    for (Task task : tasks) {
      for (Task range : task.partitions() > 1 ? ranges(task, target) : List.of(task)) {
        cut.addAll(hasHotPartition(range) ? split(range, target) : List.of(range));
      }
    }
    return cut;
  }

  /** Shorter ranges of whole partitions, with each hot one alone. */
  private List<Task> ranges(Task task, long target) {
    List<Task> ranges = new ArrayList<>();
    for (Run run :
        runs(partitionBytes, task.firstPartition(), task.endPartition(), target, this::isHot)) {
      ranges.add(whole(run.first(), run.end()));
    }
    return ranges;
  }

  /** Shares out the map outputs of the largest input that allows it. */
  private List<Task> split(Task task, long target) {
    int input = heaviestInput(task, one -> againstSplitting.get(one) == null);
    long[] sizes =
        input < 0 || partitionBytes[task.firstPartition()] < leastToSplit
            ? new long[0]
            : blocksOf(task, input);
    if (sizes.length == 0) {
      return List.of(task);
    }
    Task.Slice slice = task.slices().get(input);
    List<Task> pieces = new ArrayList<>();
    int end = slice.hasAllMaps() ? sizes.length : slice.endMap();
    for (Run run : runs(sizes, slice.firstMap(), end, target, map -> false)) {
      pieces.add(task.with(input, new Task.Slice(run.first(), run.end(), run.bytes())));
    }
    return pieces.size() > 1 ? pieces : List.of(task);
  }

  private long[] blocksOf(Task task, int input) {
    return blocks.computeIfAbsent(
        List.of(input, task.firstPartition()),
        key -> shuffles.get(input).blocks().apply(task.firstPartition()));
  }

  private record Run(int first, int end, long bytes) {}

  /** Divides these neighbours into runs of about the target size, and leaves none out. */
  private static List<Run> runs(long[] sizes, int first, int end, long target, IntPredicate alone) {
    List<Run> runs = new ArrayList<>();
    int start = first;
    long bytes = 0;
    for (int next = first; next < end; next++) {
      boolean full = bytes > 0 && sizes[next] > 0 && bytes + sizes[next] / 2 > target;
      if (next > start && (full || alone.test(next) || alone.test(start))) {
        runs.add(new Run(start, next, bytes));
        start = next;
        bytes = 0;
      }
      bytes += sizes[next];
    }
    runs.add(new Run(start, end, bytes));
    return runs;
  }

  private static int heaviestInput(Task task, IntPredicate allowed) {
    return IntStream.range(0, task.slices().size())
        .filter(allowed)
        .boxed()
        .max(Comparator.comparingLong(input -> task.slices().get(input).bytes()))
        .orElse(-1);
  }

  private Task whole(int firstPartition, int endPartition) {
    List<Task.Slice> slices = new ArrayList<>();
    for (Shuffle shuffle : shuffles) {
      slices.add(
          Task.Slice.ofAllMaps(
              Arrays.stream(shuffle.partitionBytes(), firstPartition, endPartition).sum()));
    }
    return new Task(firstPartition, endPartition, slices);
  }

  private boolean isHot(int partition) {
    return thresholds.isHot(partitionBytes[partition], medianPartition);
  }

  private boolean hasHotPartition(Task task) {
    return IntStream.range(task.firstPartition(), task.endPartition()).anyMatch(this::isHot);
  }

  private long startCost() {
    return Math.max(1, costlyAbove / THRESHOLD_IN_TASK_STARTS);
  }

  private double timeOf(List<Task> tasks) {
    long longest = largestOf(tasks) + startCost();
    return Math.max((double) longest, workOf(tasks) / slots + SlotTime.leftOver(longest, slots));
  }

  private double workOf(List<Task> tasks) {
    return tasks.stream().mapToDouble(task -> task.bytes() + startCost()).sum();
  }

  private static long largestOf(List<Task> tasks) {
    return Collections.max(tasks, Comparator.comparingLong(Task::bytes)).bytes();
  }
}
