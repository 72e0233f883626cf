package io.skewscope.agent.spark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.skewscope.core.plan.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Finds the step that any operator comes from: of the steps of its kind, the one that has most
 * columns in common with it. That is enough for a line. To write a fix, {@link UserSteps} must be
 * sure of more.
 */
record LikeliestStep(AnalyzedPlan plan) {
  /** The nodes that an operator is planned from, where they do not simply have its name. */
  private static final Map<String, String> PLANNED_FROM =
      Map.of(
          ".*Join|CartesianProduct", ".*Join|Intersect|Except",
          ".*Aggregate", "Aggregate|Deduplicate.*|Distinct|Intersect|Except",
          ".*Window.*", "Window",
          "AggregateInPandas|ArrowAggregatePython", "Aggregate",
          "Coalesce", "Repartition",
          "ShuffleExchange", "Repartition.*|RebalancePartitions",
          "TakeOrderedAndProject", "Sort",
          ".*Limit", "GlobalLimit",
          ".*Scan", ".*Relation|LogicalRDD");

  /** Empty unless all the steps that fit best are on one line. */
  Optional<LogicalPlan> of(SparkPlan operator, @Nullable Node node) {
    // Spark adds these by itself, for the operator above.
    if ((node instanceof Node.Exchange exchange && exchange.origin() == Node.Origin.REQUIRED)
        || (operator instanceof SortExec sort && !sort.global())) {
      return Optional.empty();
    }
    String name = operator.getClass().getSimpleName().replaceFirst("Exec$", "");
    String kinds =
        PLANNED_FROM.entrySet().stream()
            .filter(kind -> name.matches(kind.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(name.replaceAll("\\W", "."));
    Set<Long> used = columnsOf(operator);
    Map.Entry<Double, List<LogicalPlan>> best =
        plan.all(LogicalPlan.class).stream()
            .filter(step -> step.getClass().getSimpleName().matches(kinds))
            .collect(groupingBy(step -> likeness(used, columnsOf(step)), TreeMap::new, toList()))
            .lastEntry();
    if (best == null || best.getKey() < 0) {
      return Optional.empty();
    }
    List<LogicalPlan> steps = best.getValue();
    if (steps.stream().map(step -> PythonLines.of(step, plan)).distinct().count() == 1) {
      return Optional.of(steps.get(0));
    }
    // The optimizer hands a tag on to whatever replaces its node, so this only breaks a tie.
    Optional<String> linked =
        Optional.ofNullable(Scala.orNull(operator.logicalLink())).map(PythonLines::tagOf);
    return steps.stream()
        .filter(step -> linked.isPresent() && linked.equals(PythonLines.of(step, plan)))
        .findFirst();
  }

  /** Up to 1, and negative where both name columns but share none. */
  private double likeness(Set<Long> ofOperator, Set<Long> ofStep) {
    if (ofOperator.isEmpty() || ofStep.isEmpty()) {
      return ofOperator.equals(ofStep) ? 1 : 0;
    }
    long shared = plan.withOrigins(ofStep).stream().filter(ofOperator::contains).count();
    long all = Stream.concat(ofOperator.stream(), ofStep.stream()).distinct().count();
    return shared == 0 ? -1 : (double) shared / (double) all;
  }

  private static Set<Long> columnsOf(Object node) {
    boolean usesWholeRows =
        node.getClass().getSimpleName().matches("Distinct|Intersect|Except")
            || Scala.list(Object.class, node, "children").isEmpty();
    Stream<Expression> parts = AnalyzedPlan.partsOf(node, usesWholeRows ? "output" : "expressions");
    return parts
        .flatMap(
            part ->
                part instanceof NamedExpression named
                    ? Stream.of(named.exprId().id())
                    : Stream.empty())
        .collect(toSet());
  }
}
