package io.skewscope.agent.spark;

import io.skewscope.agent.extension.DryRun;
import io.skewscope.core.event.Event.PlanChanged;
import io.skewscope.core.event.PlanNode;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.plan.text.EngineNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo$;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges of a running query's plan. It reads fields only: several harmless-looking methods
 * of a plan node run it or take AQE's lock.
 */
final class LivePlan {
  static final LivePlan UNKNOWN = new LivePlan(0, null);

  private static final String RECORDS_READ = "recordsRead";

  /**
   * What the plan knows of one shuffle read.
   *
   * @param nested whether it is in a subquery or cached plan, whose changes Spark does not publish
   */
  record Source(
      long metricId,
      @Nullable ShuffleExchangeExec exchange,
      @Nullable MapOutputStatistics statistics,
      boolean nested) {
    long @Nullable [] partitionBytes() {
      return statistics == null ? null : statistics.bytesByPartitionId();
    }

    @Nullable ShuffleKeys keys() {
      return exchange == null ? null : ShuffleKeys.of(exchange);
    }
  }

  private final long executionId;
  private final @Nullable SparkPlan root;
  private final List<SparkPlan> nodes = new ArrayList<>();
  private final Map<Long, Source> byRecordsMetric = new HashMap<>();

  /**
   * By the first partition spec of each: the one thing that tells two reads of an exchange apart.
   */
  private final IdentityHashMap<Object, Long> readerMetrics = new IdentityHashMap<>();

  private LivePlan(long executionId, @Nullable SparkPlan root) {
    this.executionId = executionId;
    this.root = root;
  }

  static LivePlan of(long executionId) {
    QueryExecution execution = SQLExecution.getQueryExecution(executionId);
    if (execution == null) {
      return UNKNOWN;
    }
    SparkPlan root = execution.executedPlan();
    LivePlan plan = new LivePlan(executionId, root);
    nodesOf(root).forEach(plan::note);
    return plan;
  }

  /**
   * A node that does work, or the root of an adaptive plan.
   *
   * @param statistics those of the finished shuffle that it is
   */
  record Visit(SparkPlan node, @Nullable MapOutputStatistics statistics, boolean nested) {}

  /** The plan as AQE has it now, with its subqueries and cached plans. */
  static List<Visit> nodesOf(SparkPlan root) {
    List<Visit> nodes = new ArrayList<>();
    walk(root, null, false, nodes);
    return nodes;
  }

  private static void walk(
      SparkPlan node, @Nullable MapOutputStatistics statistics, boolean nested, List<Visit> nodes) {
    if (nodes.size() >= PlanNode.MAX_NODES) {
      return;
    } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
      nodes.add(new Visit(node, null, nested));
      walk(adaptive.executedPlan(), null, nested, nodes);
    } else if (node instanceof ShuffleQueryStageExec stage) {
      walk(
          stage.plan(),
          stage.isMaterialized() ? Scala.orNull(stage.mapStats()) : null,
          nested,
          nodes);
    } else if (node instanceof QueryStageExec stage) {
      walk(stage.plan(), null, nested, nodes);
    } else if (node instanceof ReusedExchangeExec reused) {
      walk(reused.child(), statistics, nested, nodes);
    } else if (node instanceof ReusedSubqueryExec reused) {
      walk(reused.child(), null, true, nodes);
    } else if (node instanceof InMemoryTableScanExec cache) {
      walk(cache.relation().cachedPlan(), null, true, nodes);
    } else {
      nodes.add(new Visit(node, statistics, nested));
      Scala.list(SparkPlan.class, node, "children")
          .forEach(child -> walk(child, null, nested, nodes));
      Scala.list(SparkPlan.class, node, "subqueries")
          .forEach(subquery -> walk(subquery, null, true, nodes));
    }
  }

  private void note(Visit visit) {
    SparkPlan node = visit.node();
    nodes.add(node);
    if (node instanceof ShuffleExchangeLike) {
      long id = idOf(node.metrics(), RECORDS_READ);
      ShuffleExchangeExec exchange = node instanceof ShuffleExchangeExec own ? own : null;
      byRecordsMetric.putIfAbsent(id, new Source(id, exchange, visit.statistics(), visit.nested()));
    } else if (node instanceof AQEShuffleReadExec reader) {
      Scala.list(Object.class, reader, "partitionSpecs").stream()
          .findFirst()
          .ifPresent(spec -> readerMetrics.put(spec, idOf(reader.metrics(), "numPartitions")));
    }
  }

  Source sourceOf(RDD<?> rdd) {
    // By name: other engines have their own, and an application without Spark SQL has none.
    if (!EngineNames.readsQueryShuffle(rdd.getClass().getSimpleName())) {
      return new Source(ShuffleRead.NO_METRIC, null, null, false);
    }
    long id = idOf(Scala.field(rdd, rdd.getClass(), "metrics"), RECORDS_READ);
    Source source = byRecordsMetric.getOrDefault(id, new Source(id, null, null, false));
    long readerId = readerMetrics.getOrDefault(Scala.call(rdd.partitions()[0], "spec"), id);
    return new Source(readerId, source.exchange(), source.statistics(), source.nested());
  }

  /** What the extension would cure in the stage of this read. */
  List<Recut> cures(ShuffleRead read) {
    return DryRun.cures(executionId, nodes, read.metricId());
  }

  /** The plan as it stands now, as Spark would publish it. */
  Optional<PlanChanged> describe() {
    return Optional.ofNullable(root)
        .map(
            plan ->
                new PlanChanged(
                    executionId, Plans.copy(SparkPlanInfo$.MODULE$.fromSparkPlan(plan))));
  }

  private static long idOf(Object metrics, String name) {
    SQLMetric metric = Scala.toMap(String.class, SQLMetric.class, metrics).get(name);
    return metric == null ? ShuffleRead.NO_METRIC : metric.id();
  }
}
