package io.skewscope.agent.spark;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.core.plan.LiveQuery;
import io.skewscope.core.plan.LiveQuery.Description;
import io.skewscope.core.plan.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;

/** Answers the engine's questions about one query from Catalyst's trees, on the engine's thread. */
final class CatalystQuery implements LiveQuery {
  /** With any of these, SQL would not be read as the fixes mean it. */
  private static final Map<String, String> OTHER_DIALECTS =
      Map.of(
          "spark.sql.parser.escapedStringLiterals", "true",
          "spark.sql.parser.quotedRegexColumnNames", "true",
          "spark.sql.caseSensitive", "true",
          "spark.sql.timestampType", "TIMESTAMP_NTZ");

  private final QueryExecution execution;
  private final Health health;
  private final Map<Long, SparkPlan> byMetric = new HashMap<>();
  private final Map<Long, Description> described = new HashMap<>();
  private CatalystNodes nodes = new CatalystNodes(List.of());
  private @Nullable AnalyzedPlan analyzed;

  CatalystQuery(QueryExecution execution, Health health) {
    this.execution = execution;
    this.health = health;
  }

  @Override
  public Description describe(long metricId) {
    return attempt(Description.NONE, () -> lookUp(metricId));
  }

  @Override
  public @Nullable String lineAbove(long metricId, String name) {
    return attempt(
            Optional.<String>empty(),
            () -> {
              Optional<String> line = Optional.empty();
              // From the top down, so the last is the nearest.
              for (LivePlan.Visit visit : LivePlan.nodesOf(execution.executedPlan())) {
                SparkPlan operator = visit.node();
                if (operator.nodeName().equals(name) && hasBelow(operator, metricId)) {
                  line = pythonLineOf(new LikeliestStep(analyzed()).of(operator, null));
                }
              }
              return line;
            })
        .orElse(null);
  }

  private static boolean hasBelow(SparkPlan operator, long metricId) {
    return LivePlan.nodesOf(operator).stream()
        .flatMap(visit -> metricsOf(visit.node()))
        .anyMatch(metric -> metric.id() == metricId);
  }

  private static Stream<SQLMetric> metricsOf(SparkPlan operator) {
    return Scala.toMap(String.class, SQLMetric.class, operator.metrics()).values().stream();
  }

  private Optional<String> pythonLineOf(Optional<LogicalPlan> step) {
    return step.flatMap(node -> PythonLines.of(node, analyzed()));
  }

  private <T> T attempt(T fallback, Supplier<T> work) {
    return health.attempt(
        Component.QUERY, fallback, () -> SQLConf$.MODULE$.withExistingConf(conf(), work::get));
  }

  private Description lookUp(long metricId) {
    if (!byMetric.containsKey(metricId)) {
      // AQE may have planned again since the last look.
      List<SparkPlan> all =
          LivePlan.nodesOf(execution.executedPlan()).stream().map(LivePlan.Visit::node).toList();
      nodes = new CatalystNodes(all);
      byMetric.clear();
      all.forEach(node -> metricsOf(node).forEach(metric -> byMetric.put(metric.id(), node)));
    }
    SparkPlan operator = byMetric.get(metricId);
    return operator == null
        ? Description.NONE
        : described.computeIfAbsent(metricId, id -> describe(operator));
  }

  private Description describe(SparkPlan operator) {
    Node node = nodes.nodeOf(operator);
    Optional<UserSteps.Found> found = new UserSteps(analyzed()).find(operator, node);
    boolean plainSql =
        OTHER_DIALECTS.entrySet().stream()
            .noneMatch(
                setting ->
                    setting.getValue().equalsIgnoreCase(conf().getConfString(setting.getKey())));
    Optional<LogicalPlan> sure = found.map(UserSteps.Found::written);
    Optional<LogicalPlan> likely = sure.or(() -> new LikeliestStep(analyzed()).of(operator, node));
    Optional<String> inPython = pythonLineOf(likely);
    return new Description(
        node,
        found.filter(any -> plainSql).map(UserSteps.Found::step).orElse(null),
        CatalystNodes.sourceOf(operator),
        inPython.or(() -> sure.map(CodeLines::of)).orElse(null),
        (inPython.isPresent() ? likely : sure)
            .map(step -> CodeLines.lineOfSql(step.origin()))
            .orElse(null));
  }

  @Override
  public @Nullable String target() {
    return health
        .attempt(Component.QUERY, Optional.<String>empty(), () -> targetOf(execution.analyzed()))
        .orElse(null);
  }

  private Optional<String> targetOf(LogicalPlan command) {
    if (command instanceof InsertIntoHadoopFsRelationCommand files) {
      return Optional.of(
          files.catalogTable().isDefined()
              ? CatalystNodes.nameOf(files.catalogTable().get().identifier())
              : files.outputPath().toString());
    } else if (command instanceof CreateDataSourceTableAsSelectCommand create) {
      return Optional.of(CatalystNodes.nameOf(create.table().identifier()));
    } else if (command.getClass().getSimpleName().equals("SaveAsV1TableCommand")) {
      // This command holds the name as the user typed it, without the current database.
      TableIdentifier typed = ((CatalogTable) Scala.call(command, "tableDesc")).identifier();
      SessionCatalog catalog = (SessionCatalog) Scala.call(sessionState(), "catalog");
      return Optional.of(CatalystNodes.nameOf(catalog.qualifyIdentifier(typed)));
    } else if (command instanceof V2WriteCommand write) {
      return Optional.of(write.table().name()).filter(name -> !name.equals("noop-table"));
    } else if (command.getClass().getSimpleName().equals("SaveIntoDataSourceCommand")) {
      Map<String, String> options =
          Scala.toMap(String.class, String.class, Scala.call(command, "options"));
      return Stream.of("path", "dbtable").map(options::get).filter(Objects::nonNull).findFirst();
    }
    return Optional.empty();
  }

  private AnalyzedPlan analyzed() {
    if (analyzed == null) {
      analyzed = new AnalyzedPlan(execution.analyzed());
    }
    return analyzed;
  }

  /** Catalyst reads settings from its thread, and this one is not the session's. */
  private SQLConf conf() {
    return (SQLConf) Scala.call(sessionState(), "conf");
  }

  private Object sessionState() {
    return Scala.call(Scala.call(execution, "sparkSession"), "sessionState");
  }
}
