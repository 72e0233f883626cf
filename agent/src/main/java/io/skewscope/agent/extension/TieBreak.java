package io.skewscope.agent.extension;

import io.skewscope.agent.extension.ProvenOperators.Role;
import io.skewscope.agent.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder$;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Makes every copy of a window see its rows in the same order. Spark leaves rows that tie in the
 * order in which their blocks arrived, so the window's sort is given all other columns as well.
 */
final class TieBreak {
  private TieBreak() {}

  /** The sort whose order reaches this window; null if there is none. */
  static @Nullable SortExec sortOf(SparkPlan window) {
    SparkPlan node = window;
    while (ProvenOperators.roleOf(node) == Role.WINDOW
        || ProvenOperators.roleOf(node) == Role.WRAPPER
        || ProvenOperators.is(node, "ProjectExec")
        || ProvenOperators.is(node, "FilterExec")) {
      node = ProvenOperators.childrenOf(node).get(0);
    }
    return node instanceof SortExec sort ? sort : null;
  }

  /** Whether only rows that are the same in every way would still tie. */
  static boolean isPossible(SortExec sort) {
    return columnsOf(sort).stream()
        .allMatch(column -> ProvenExpressions.isExact(column.dataType()));
  }

  static SparkPlan applyTo(SortExec sort) {
    List<Object> order = new ArrayList<>(Scala.list(Object.class, sort, "sortOrder"));
    for (Expression column : columnsOf(sort)) {
      order.add(
          Scala.call(
              SortOrder$.MODULE$, "apply", column, Ascending$.MODULE$, Scala.toSeq(List.of())));
    }
    SparkPlan longer =
        (SparkPlan)
            Scala.call(
                sort,
                "copy",
                Scala.toSeq(order),
                sort.global(),
                sort.child(),
                sort.testSpillFrequency());
    longer.copyTagsFrom(sort);
    return longer;
  }

  /** Floats as text, in which 0.0 and -0.0 differ. */
  private static List<Expression> columnsOf(SortExec sort) {
    return Scala.list(Expression.class, sort, "output").stream()
        .map(
            column ->
                column.dataType().equals(DataTypes.DoubleType)
                        || column.dataType().equals(DataTypes.FloatType)
                    ? new Cast(column, DataTypes.StringType, Option.<String>empty())
                    : column)
        .toList();
  }
}
