package io.skewscope.agent.extension;

import io.skewscope.SparkListenerRecut;
import io.skewscope.agent.spark.Scala;
import io.skewscope.core.config.AqeSettings;
import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.config.Setting;
import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.JobProperties;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Recut;
import io.skewscope.core.recut.Flow;
import io.skewscope.core.recut.Recutter;
import io.skewscope.core.recut.Recutter.Reading;
import io.skewscope.core.recut.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** The {@link Recutter}'s answer for one of Spark's stages. Only {@link #apply} changes a plan. */
final class StageRecut {
  private static final List<String> SETTINGS =
      List.of(
          Setting.ENABLED.key(),
          Setting.EXTENSION_ENABLED.key(),
          Setting.SKEW_THRESHOLD.key(),
          Setting.SKEW_FACTOR.key(),
          AqeSettings.THRESHOLD,
          AqeSettings.FACTOR);

  private record Branch(Flow flow, Reading reading) {}

  private final SparkPlan stage;
  private final long executionId;
  private final Flows flows = new Flows();
  private final List<Branch> branches = new ArrayList<>();

  private StageRecut(SparkPlan stage, long executionId) {
    this.executionId = executionId;
    this.stage = stage;
  }

  /** For a stage that this thread is about to run. */
  static StageRecut of(SparkPlan stage, boolean mayRepartition) {
    String executionId = stage.sparkContext().getLocalProperty(JobProperties.EXECUTION_ID);
    return of(stage, executionId == null ? -1 : Long.parseLong(executionId), mayRepartition);
  }

  /**
   * Decides for each branch of the stage.
   *
   * @param mayRepartition false if something outside the stage relies on its partitions
   */
  static StageRecut of(SparkPlan stage, long executionId, boolean mayRepartition) {
    StageRecut recut = new StageRecut(stage, executionId);
    long bytes = bytesReadBy(stage);
    Thresholds thresholds = bytes == 0 ? null : thresholdsOf(stage.conf());
    if (thresholds == null
        || bytes <= Recutter.leastOfInterest(thresholds)
        || !isOfBatchQuery(executionId)) {
      return recut;
    }
    SparkContext context = stage.sparkContext();
    int slots =
        context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
    for (Flow flow : recut.flows.of(stage)) {
      List<Task> tasks = recut.tasksOf(flow);
      Reading reading = tasks.isEmpty() ? null : Recutter.decide(flow, tasks, slots, thresholds);
      if (reading != null && reading.largest() != null && isHandedOn(mayRepartition)) {
        reading = new Reading(tasks, Obstacle.Kind.PARTITIONS_ARE_HANDED_ON.at(""), null);
      }
      if (reading != null) {
        recut.branches.add(new Branch(flow, reading));
      }
    }
    return recut;
  }

  /**
   * Outside a SQL execution, rows go to an RDD, whose code may expect each key in one partition. In
   * foreachBatch, such a job runs within the stream's own execution.
   */
  private static boolean isOfBatchQuery(long executionId) {
    QueryExecution query = SQLExecution.getQueryExecution(executionId);
    return query != null && !query.getClass().getSimpleName().equals("IncrementalExecution");
  }

  /** Each safety condition is a method, so that ExtensionProofIT can take it out by its name. */
  private static boolean isHandedOn(boolean mayRepartition) {
    return !mayRepartition;
  }

  private static long bytesReadBy(SparkPlan node) {
    ShuffleInput input = ShuffleInput.of(node);
    long bytes = 0;
    if (input != null) {
      for (long partition : input.statistics().bytesByPartitionId()) {
        bytes += partition;
      }
    } else {
      for (SparkPlan child : ProvenOperators.childrenOf(node)) {
        bytes += bytesReadBy(child);
      }
    }
    return bytes;
  }

  /** Null where the extension is turned off. */
  private static @Nullable Thresholds thresholdsOf(SQLConf conf) {
    Map<String, String> given = new HashMap<>();
    SETTINGS.stream()
        .filter(conf::contains)
        .forEach(key -> given.put(key, conf.getConfString(key)));
    return ExtensionSettings.read(given).enabled()
        ? Thresholds.read(given, AqeSettings.read(given, "", false), listenerWarns -> {})
        : null;
  }

  /** None unless each task reads the same partitions of each of the flow's shuffles. */
  private List<Task> tasksOf(Flow flow) {
    List<ShuffleInput> inputs = flow.reads().stream().map(flows::inputOf).toList();
    List<List<Task>> byInput = inputs.stream().map(ShuffleInput::tasks).toList();
    if (byInput.stream().map(List::size).distinct().count() != 1
        || flow.reads().stream()
                .map(read -> read.shuffle().partitionBytes().length)
                .distinct()
                .count()
            != 1) {
      return List.of();
    }
    List<Task> tasks = new ArrayList<>();
    for (Task first : byInput.get(0)) {
      List<Task.Slice> slices = new ArrayList<>();
      for (List<Task> ofInput : byInput) {
        Task part = ofInput.get(tasks.size());
        if (part.firstPartition() != first.firstPartition()
            || part.endPartition() != first.endPartition()) {
          return List.of();
        }
        slices.addAll(part.slices());
      }
      tasks.add(new Task(first.firstPartition(), first.endPartition(), slices));
    }
    return tasks;
  }

  boolean changesReads() {
    return branches.stream().anyMatch(branch -> branch.reading().largest() != null);
  }

  /** What it would cure, were it applied. */
  Stream<Recut> cures() {
    return branches.stream()
        .filter(branch -> branch.reading().left() == null)
        .map(branch -> noticeOf(branch, new IdentityHashMap<>()));
  }

  /** Gives the stage with its new reads, and tells the listeners. */
  SparkPlan apply() {
    if (branches.isEmpty()) {
      return stage;
    }
    IdentityHashMap<SparkPlan, SparkPlan> newReads = new IdentityHashMap<>();
    Set<SparkPlan> tiedSorts = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Branch branch : branches) {
      List<Flow.Read> reads = branch.flow().reads();
      List<Task> tasks = branch.reading().tasks();
      for (int i = 0; i < reads.size() && branch.reading().largest() != null; i++) {
        ShuffleInput input = flows.inputOf(reads.get(i));
        if (newReads.put(input.node(), input.readBy(tasks, i)) != null) {
          throw new IllegalStateException("one node is in two places of the plan");
        }
        if (breaksTies(tasks)) {
          tiedSorts.addAll(flows.windowSortsOf(reads.get(i)));
        }
      }
    }
    SparkPlan changed = newReads.isEmpty() ? stage : rewrite(stage, newReads, tiedSorts);
    for (Recut notice : branches.stream().map(branch -> noticeOf(branch, newReads)).toList()) {
      SparkListenerRecut event = new SparkListenerRecut();
      event.recut = notice;
      stage.sparkContext().listenerBus().post(event);
    }
    return changed;
  }

  private static boolean breaksTies(List<Task> tasks) {
    return Task.shareAPartition(tasks);
  }

  private static SparkPlan rewrite(
      SparkPlan node, IdentityHashMap<SparkPlan, SparkPlan> newReads, Set<SparkPlan> tiedSorts) {
    SparkPlan read = newReads.get(node);
    if (read != null) {
      return read;
    }
    List<SparkPlan> children =
        ProvenOperators.childrenOf(node).stream()
            .map(child -> rewrite(child, newReads, tiedSorts))
            .toList();
    SparkPlan copy = (SparkPlan) Scala.call(node, "withNewChildren", Scala.toSeq(children));
    return tiedSorts.contains(node) ? TieBreak.applyTo((SortExec) copy) : copy;
  }

  private Recut noticeOf(Branch branch, IdentityHashMap<SparkPlan, SparkPlan> newReads) {
    List<ShuffleInput> inputs = branch.flow().reads().stream().map(flows::inputOf).toList();
    return new Recut(
        executionId,
        inputs.stream()
            .map(input -> input.metricIdOf(newReads.getOrDefault(input.node(), input.node())))
            .toList(),
        newReads.containsKey(inputs.get(0).node()),
        branch.reading().left(),
        branch.reading().largest());
  }
}
