package io.skewscope.agent.spark;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the lines that the Python package tells of. A DataFrame's line is a tag on the top node of
 * its plan, where Spark keeps the DataFrame's id too. Tags follow a node into its copies, and count
 * in no comparison of plans.
 */
public final class PythonLines {
  private static final TreeNodeTag<String> LINE = new TreeNodeTag<>("skewscope_line");
  private static final String SHORT = "callSite.short";
  private static final String LONG = "callSite.long";

  private PythonLines() {}

  /** Call it for Datasets in the order in which they were made. */
  public static void mark(Object dataset, String line) {
    QueryExecution execution = (QueryExecution) Scala.call(dataset, "queryExecution");
    boolean isUnresolved =
        !org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3.")
            && (Boolean) Scala.call(execution, "isLazyAnalysis");
    // A later step may have replaced the projections on top, as to sort by a column that they drop.
    LogicalPlan node = isUnresolved ? null : execution.analyzed();
    while (node != null && tagOf(node) == null) {
      node.setTagValue(LINE, line);
      node = node instanceof Project projection ? projection.child() : null;
    }
  }

  /** Names this thread's next jobs, unless the job has named them itself. */
  public static void nameJobs(String call, @Nullable String line) {
    SparkContext context = Scala.orNull(SparkContext$.MODULE$.getActive());
    if (context == null) {
      return;
    }
    String name = context.getLocalProperty(SHORT);
    String details = context.getLocalProperty(LONG);
    if (name == null || (details != null && name.equals(details.replace("\n", " at ")))) {
      context.setLocalProperty(SHORT, line == null ? null : call + " at " + line);
      // As Spark's own: the call into Spark, then its caller.
      context.setLocalProperty(LONG, line == null ? null : call + "\n" + line);
    }
  }

  /** The line of the first DataFrame that had this node. */
  static Optional<String> of(LogicalPlan node, AnalyzedPlan plan) {
    return Stream.iterate(node, Objects::nonNull, plan::parentOf)
        .map(PythonLines::tagOf)
        .filter(Objects::nonNull)
        .findFirst();
  }

  static @Nullable String tagOf(LogicalPlan node) {
    return Scala.orNull(node.getTagValue(LINE));
  }
}
