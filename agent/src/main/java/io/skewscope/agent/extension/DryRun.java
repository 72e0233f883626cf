package io.skewscope.agent.extension;

import io.skewscope.agent.spark.Scala;
import io.skewscope.core.event.Recut;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Tells the listener what the extension would have cured. It changes nothing. */
public final class DryRun {
  private static final String MAY_CHANGE_LAST_STAGE =
      "spark.sql.adaptive.applyFinalStageShuffleOptimizations";

  private DryRun() {}

  /**
   * For the stage that reads the shuffle with this metric.
   *
   * @param nodes all of the running query's plan
   */
  public static List<Recut> cures(long executionId, List<SparkPlan> nodes, long metricId) {
    for (SparkPlan node : nodes) {
      SparkPlan stage = stageEndingIn(node);
      if (stage != null && reads(stage, metricId)) {
        boolean mayRepartition =
            !(node instanceof AdaptiveSparkPlanExec query) || mayChangeLastStage(query);
        return SQLConf$.MODULE$.withExistingConf(
            stage.conf(), () -> StageRecut.of(stage, executionId, mayRepartition).cures().toList());
      }
    }
    return List.of();
  }

  private static @Nullable SparkPlan stageEndingIn(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec query) {
      SparkPlan last = query.executedPlan();
      return ProvenOperators.is(last, "ResultQueryStageExec")
          ? ((QueryStageExec) last).plan()
          : last;
    }
    return node instanceof Exchange exchange ? exchange.child() : null;
  }

  private static boolean reads(SparkPlan node, long metricId) {
    ShuffleInput input = ShuffleInput.of(node);
    return input != null
        ? input.metricIdOf(node) == metricId
        : !(node instanceof Exchange)
            && ProvenOperators.childrenOf(node).stream().anyMatch(child -> reads(child, metricId));
  }

  /** What AQE would answer to the extension's first rule. */
  private static boolean mayChangeLastStage(AdaptiveSparkPlanExec query) {
    Option<?> needed =
        (Option<?>) Scala.field(query, AdaptiveSparkPlanExec.class, "requiredDistribution");
    return (needed.isEmpty() || needed.get().equals(UnspecifiedDistribution$.MODULE$))
        && Boolean.parseBoolean(query.conf().getConfString(MAY_CHANGE_LAST_STAGE, "true"));
  }
}
