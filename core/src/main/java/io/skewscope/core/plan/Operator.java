package io.skewscope.core.plan;

import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.PlanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plan node that does work, linked both ways, with the wrappers round it left out. */
public final class Operator {
  private final PlanNode node;
  private final OperatorKind kind;
  private final @Nullable Operator parent;
  private final @Nullable PlanNode reader;
  private final String codegenStage;
  private final boolean adaptive;
  private final List<Operator> children = new ArrayList<>(2);

  Operator(
      PlanNode node,
      OperatorKind kind,
      @Nullable Operator parent,
      @Nullable PlanNode reader,
      String codegenStage,
      boolean adaptive) {
    this.node = node;
    this.kind = kind;
    this.parent = parent;
    this.reader = reader;
    this.codegenStage = codegenStage;
    this.adaptive = adaptive;
  }

  void adopt(Operator child) {
    children.add(child);
  }

  public PlanNode node() {
    return node;
  }

  public OperatorKind kind() {
    return kind;
  }

  /** Its name alone, such as {@code SortMergeJoin} or {@code Scan parquet sales.orders}. */
  public String name() {
    int flags = node.name().indexOf('(');
    return (flags < 0 ? node.name() : node.name().substring(0, flags)).strip();
  }

  public @Nullable Operator parent() {
    return parent;
  }

  /** The operator that takes its rows within the same stage. */
  public @Nullable Operator next() {
    return parent == null || parent.kind.isBoundary() ? null : parent;
  }

  /** Its inputs in order, without subqueries. */
  public List<Operator> children() {
    return Collections.unmodifiableList(children);
  }

  /** For an exchange, the AQE node through which it is read. */
  public @Nullable PlanNode reader() {
    return reader;
  }

  /** Whether AQE reads it in this way: {@code coalesced}, {@code skewed} or {@code local}. */
  public boolean isRead(String way) {
    return reader != null && reader.text().contains(way);
  }

  String codegenStage() {
    return codegenStage;
  }

  /** Whether AQE runs this part of the plan. */
  public boolean adaptive() {
    return adaptive;
  }

  /** The value of one of its metrics among the counts, else zero. */
  public long count(String metric, OperatorCounts counts) {
    Long id = node.metrics().get(metric);
    return id == null ? 0 : counts.valueOf(id);
  }

  /** The same among a query's totals. */
  public long total(String metric, Map<Long, Long> totals) {
    Long id = node.metrics().get(metric);
    return id == null ? 0 : totals.getOrDefault(id, 0L);
  }

  /** The last operator of its stage. */
  public Operator stageRoot() {
    Operator root = this;
    for (Operator above = next(); above != null; above = above.next()) {
      root = above;
    }
    return root;
  }

  /** Itself and what feeds it within the stage, down to the exchanges that the stage reads. */
  public List<Operator> withinStage() {
    return below(true);
  }

  /** Itself and what feeds it through any number of stages, without subqueries. */
  List<Operator> upstream() {
    return below(false);
  }

  /** The scans and caches from which its rows come, through any number of stages. */
  public List<Operator> sources() {
    return upstream().stream()
        .filter(operator -> operator.kind == OperatorKind.CACHE || operator.children.isEmpty())
        .toList();
  }

  private List<Operator> below(boolean withinStage) {
    List<Operator> found = new ArrayList<>(List.of(this));
    for (int i = 0; i < found.size(); i++) {
      Operator operator = found.get(i);
      if (withinStage ? !operator.kind.isBoundary() : operator.kind != OperatorKind.CACHE) {
        found.addAll(operator.children);
      }
    }
    return found;
  }
}
