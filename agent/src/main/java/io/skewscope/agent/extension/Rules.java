package io.skewscope.agent.extension;

import io.skewscope.agent.run.Log;
import io.skewscope.agent.spark.Scala;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadRule;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import scala.collection.immutable.Seq;

/**
 * The two rules that AQE runs on each new stage, after its own. Only AQE knows whether something
 * outside the stage relies on its partitions. So the first rule asks, and the second one acts.
 */
public final class Rules {
  private static final TreeNodeTag<Boolean> QUESTION = new TreeNodeTag<>("skewscope.question");
  private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

  private Rules() {}

  public static void inject(SparkSessionExtensions extensions) {
    // Made here, where a class that does not link can still be caught.
    for (Rule<SparkPlan> rule : List.of(new AskToRepartition(), new RecutSkewedReads())) {
      extensions.injectQueryStageOptimizerRule(session -> rule);
    }
  }

  /**
   * Puts an operator on top that changes no row but claims no partitioning. AQE discards the work
   * of an AQEShuffleReadRule that loses a partitioning which it needs, and does not run one on the
   * last stage of a cached plan.
   */
  private static final class AskToRepartition extends Rule<SparkPlan>
      implements AQEShuffleReadRule {
    @Override
    public SparkPlan apply(SparkPlan stage) {
      try {
        if (StageRecut.of(stage, true).changesReads()) {
          SparkPlan question = new CoalesceExec(Integer.MAX_VALUE, stage);
          question.setTagValue(QUESTION, true);
          return question;
        }
      } catch (Throwable fault) {
        warnOnce(fault);
      }
      return stage;
    }

    @Override
    @SuppressWarnings("unchecked") // An empty list is one of anything.
    public Seq<ShuffleOrigin> supportedShuffleOrigins() {
      return (Seq<ShuffleOrigin>) Scala.toSeq(List.of());
    }
  }

  private static final class RecutSkewedReads extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      SparkPlan stage = plan;
      try {
        boolean mayRepartition = false;
        if (plan instanceof CoalesceExec question && question.getTagValue(QUESTION).isDefined()) {
          stage = question.child();
          mayRepartition = true;
        }
        return StageRecut.of(stage, mayRepartition).apply();
      } catch (Throwable fault) {
        warnOnce(fault);
        return stage;
      }
    }
  }

  private static void warnOnce(Throwable fault) {
    if (fault instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    } else if (!HAS_WARNED.getAndSet(true)) {
      Log.warn(
          "Skewscope's extension failed with %s, and left the stage as Spark planned it. Further failures are logged at DEBUG."
              .formatted(fault.getClass().getName()));
    }
    Log.debug("Skewscope's extension failed", fault);
  }
}
