package io.skewscope.agent.extension;

import io.skewscope.agent.spark.Scala;
import io.skewscope.core.plan.JoinType;
import io.skewscope.core.plan.Side;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** The list of operators that the extension accepts, and what it must know of each. */
final class ProvenOperators {
  /** What an operator's output depends on. */
  enum Role {
    /** It only wraps its child. */
    WRAPPER,
    /** One row at a time. */
    EACH_ROW,
    /** It keeps the first rows in some order. */
    TOP_N,
    SORT,
    AGGREGATE,
    WINDOW,
    /** It hands each key's rows to the job's function. */
    GROUP_FUNCTION,
    BROADCAST_JOIN,
    SHUFFLED_JOIN,
    UNION,
    UNPROVEN
  }

  private static final String SPARKS = "org.apache.spark.sql.execution.";

  private ProvenOperators() {}

  /** By the whole name, so that no subclass and no other engine's operator passes. */
  static Role roleOf(SparkPlan node) {
    String name = node.getClass().getName();
    return switch (name.startsWith(SPARKS) ? name.substring(SPARKS.length()) : "") {
      case "WholeStageCodegenExec", "InputAdapter", "ColumnarToRowExec" -> Role.WRAPPER;
      case "ProjectExec",
          "FilterExec",
          "GenerateExec",
          "ExpandExec",
          "python.BatchEvalPythonExec",
          "python.ArrowEvalPythonExec",
          "CollectMetricsExec",
          "datasources.WriteFilesExec",
          "command.DataWritingCommandExec" ->
          Role.EACH_ROW;
      case "TakeOrderedAndProjectExec" -> Role.TOP_N;
      case "SortExec" -> Role.SORT;
      case "aggregate.HashAggregateExec",
          "aggregate.ObjectHashAggregateExec",
          "aggregate.SortAggregateExec" ->
          Role.AGGREGATE;
      case "window.WindowExec", "window.WindowGroupLimitExec" -> Role.WINDOW;
      case "python.FlatMapGroupsInPandasExec" -> Role.GROUP_FUNCTION;
      case "joins.BroadcastHashJoinExec", "joins.BroadcastNestedLoopJoinExec" ->
          streamsRowByRow((BaseJoinExec) node) ? Role.BROADCAST_JOIN : Role.UNPROVEN;
      case "joins.SortMergeJoinExec", "joins.ShuffledHashJoinExec" -> Role.SHUFFLED_JOIN;
      case "UnionExec" -> Role.UNION;
      default -> Role.UNPROVEN;
    };
  }

  /** False for a join that must find the broadcast rows which no task has matched. */
  private static boolean streamsRowByRow(BaseJoinExec join) {
    return typeOf(join).canSplit(streamedSide(join))
        || (join.joinType().toString().startsWith("ExistenceJoin")
            && streamedSide(join) == Side.LEFT);
  }

  static JoinType typeOf(BaseJoinExec join) {
    return JoinType.of(join.joinType().toString());
  }

  private static Side streamedSide(Object join) {
    return Scala.call(join, "buildSide").toString().equals("BuildLeft") ? Side.RIGHT : Side.LEFT;
  }

  static List<SparkPlan> childrenOf(SparkPlan node) {
    return Scala.list(SparkPlan.class, node, "children");
  }

  /** Its children but a broadcast, which is made once and is the same for every task. */
  static List<SparkPlan> inputsOf(SparkPlan node) {
    List<SparkPlan> children = childrenOf(node);
    return roleOf(node) == Role.BROADCAST_JOIN
        ? List.of(children.get(streamedSide(node) == Side.LEFT ? 0 : 1))
        : children;
  }

  static List<Expression> expressionsOf(SparkPlan node) {
    return ProvenExpressions.partsOf(Scala.list(Expression.class, node, "expressions"));
  }

  /** By Spark's own word: whether it would have been given a shuffle, had its input none. */
  static boolean needsWholeKeys(SparkPlan node) {
    return Scala.list(Distribution.class, node, "requiredChildDistribution").stream()
        .anyMatch(
            needed ->
                !needed.equals(UnspecifiedDistribution$.MODULE$)
                    && !(needed instanceof BroadcastDistribution));
  }

  /** Whether the same rows in any order make it give the same rows. */
  static boolean ignoresOrder(SparkPlan node) {
    return switch (roleOf(node)) {
      case AGGREGATE ->
          expressionsOf(node).stream().allMatch(ProvenExpressions::ignoresOrder)
              && hasExactKeys(node);
      case WINDOW, TOP_N, GROUP_FUNCTION, UNPROVEN -> false;
      default -> true;
    };
  }

  /** A group goes by the first of its keys to come. Spark gives equal floats the same bits. */
  private static boolean hasExactKeys(SparkPlan aggregate) {
    return Scala.list(Expression.class, aggregate, "groupingExpressions").stream()
        .map(Expression::dataType)
        .allMatch(
            type ->
                ProvenExpressions.isExact(type)
                    || Set.of("float", "double").contains(type.typeName()));
  }

  static boolean is(SparkPlan node, String className) {
    return node.getClass().getSimpleName().equals(className);
  }

  /** Without anything of the job's own, such as a table's name. */
  static String nameOf(SparkPlan node) {
    return node.getClass().getSimpleName().replaceFirst("Exec$", "");
  }
}
