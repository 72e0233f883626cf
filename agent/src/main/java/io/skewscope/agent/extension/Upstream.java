package io.skewscope.agent.extension;

import io.skewscope.agent.extension.ProvenOperators.Role;
import io.skewscope.core.event.Obstacle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * Whether a shuffle would have the same rows were it written again, as it is when an executor is
 * lost. If not, the tasks that run before the loss and those that run after would see two versions.
 */
final class Upstream {
  private Upstream() {}

  /** Null if it would. */
  static @Nullable Obstacle againstRewriting(ShuffleExchangeExec shuffle) {
    Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<SparkPlan> stages = new ArrayDeque<>(List.of(shuffle.child()));
    while (!stages.isEmpty()) {
      List<SparkPlan> operators = new ArrayList<>();
      List<ShuffleExchangeExec> read = new ArrayList<>();
      collect(stages.pop(), operators, read);
      boolean inAnyOrder = !read.isEmpty() || operators.stream().anyMatch(Upstream::hasSpilled);
      for (SparkPlan operator : operators) {
        if (!repeatsItself(operator, inAnyOrder)) {
          return Obstacle.Kind.RETRY_MAY_DIFFER.at(ProvenOperators.nameOf(operator));
        }
      }
      read.stream().filter(seen::add).forEach(earlier -> stages.push(earlier.child()));
    }
    return null;
  }

  /** A source is trusted to give the same rows in the same order, as Spark itself trusts it. */
  private static boolean repeatsItself(SparkPlan operator, boolean inAnyOrder) {
    if (operator instanceof RDDScanExec scan) {
      return scan.rdd().outputDeterministicLevel().equals(DeterministicLevel.DETERMINATE());
    }
    return ProvenOperators.childrenOf(operator).isEmpty()
        || (ProvenOperators.roleOf(operator) != Role.UNPROVEN
            && ProvenOperators.expressionsOf(operator).stream()
                .allMatch(ProvenExpressions::ignoresItsTask)
            && (!inAnyOrder || ProvenOperators.ignoresOrder(operator)));
  }

  /** The order of rows that tie then depends on how much memory the task had. */
  private static boolean hasSpilled(SparkPlan operator) {
    return operator instanceof SortExec && operator.metrics().apply("spillSize").value() > 0;
  }

  private static void collect(
      SparkPlan node, List<SparkPlan> operators, List<ShuffleExchangeExec> read) {
    if (node instanceof ShuffleExchangeExec shuffle) {
      read.add(shuffle);
    } else if (node instanceof QueryStageExec stage) {
      collect(stage.plan(), operators, read);
    } else if (node instanceof ReusedExchangeExec reused) {
      collect(reused.child(), operators, read);
    } else if (node instanceof AQEShuffleReadExec reader) {
      collect(reader.child(), operators, read);
    } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
      collect(adaptive.executedPlan(), operators, read);
    } else if (node instanceof InMemoryTableScanExec cache) {
      collect(cache.relation().cachedPlan(), operators, read);
    } else {
      operators.add(node);
      ProvenOperators.inputsOf(node).forEach(input -> collect(input, operators, read));
    }
  }
}
