package io.skewscope.agent.extension;

import io.skewscope.agent.spark.Scala;
import java.util.IdentityHashMap;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Spark drops a repartition of rows that are partitioned that way already, as a join's are. Only
 * the logical plan still shows it.
 */
final class DroppedRepartitions {
  private final IdentityHashMap<LogicalPlan, Boolean> isRepartitioned = new IdentityHashMap<>();

  /** Must be told of a stage's operators from the top down. */
  void note(SparkPlan operator) {
    if (operator.logicalLink().isDefined()) {
      note(operator.logicalLink().get(), false);
    }
  }

  private void note(LogicalPlan step, boolean repartitioned) {
    Boolean known = isRepartitioned.get(step);
    if (known == null || (repartitioned && !known)) {
      isRepartitioned.put(step, repartitioned);
      for (LogicalPlan child : Scala.list(LogicalPlan.class, step, "children")) {
        note(child, repartitioned || step instanceof RepartitionOperation);
      }
    }
  }

  /** Whether the job repartitions this operator's rows, although the stage goes on. */
  boolean follow(SparkPlan operator) {
    return isRepartitioned.getOrDefault(Scala.orNull(operator.logicalLink()), false);
  }
}
