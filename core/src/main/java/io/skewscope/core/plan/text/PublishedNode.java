package io.skewscope.core.plan.text;

import io.skewscope.core.event.PlanNode;
import io.skewscope.core.plan.Node;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.TableFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an operator from its node's text, each part only when it is asked for. */
final class PublishedNode implements Operator.Published {
  private final PlanNode source;
  private final OperatorKind kind;
  private @Nullable Map<String, Long> metrics;

  PublishedNode(PlanNode source, OperatorKind kind) {
    this.source = source;
    this.kind = kind;
  }

  @Override
  public String name() {
    int flags = source.name().indexOf('(');
    return (flags < 0 ? source.name() : source.name().substring(0, flags)).strip();
  }

  @Override
  public OperatorKind kind() {
    return kind;
  }

  @Override
  public @Nullable String engine() {
    return EngineNames.engineOf(name());
  }

  @Override
  public Map<String, Long> metrics() {
    if (metrics == null) {
      metrics = EngineNames.sparksMetrics(source.metrics());
    }
    return metrics;
  }

  @Override
  public Node node() {
    return NodeParser.parse(source, kind);
  }

  @Override
  public Set<String> columnNames() {
    return PlanText.columnNames(source.text());
  }

  @Override
  public TableFormat tableFormat() {
    return EngineNames.tableFormatOf(source);
  }
}
