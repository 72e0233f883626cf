package io.skewscope.agent.spark;

import io.skewscope.core.event.Event.ExecutorAdded;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.status.api.v1.ExecutorSummary;

/** The executors that came before the agent did. */
public final class Executors {
  private Executors() {}

  public static List<ExecutorAdded> of(SparkContext context, long now) {
    return Scala.list(ExecutorSummary.class, context.statusStore(), "executorList", true).stream()
        .filter(executor -> executor.totalCores() > 0)
        .map(executor -> new ExecutorAdded(now, executor.id(), executor.totalCores()))
        .toList();
  }
}
