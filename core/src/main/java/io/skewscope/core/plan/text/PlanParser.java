package io.skewscope.core.plan.text;

import io.skewscope.core.event.PlanNode;
import io.skewscope.core.plan.LiveQuery;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.Operator.Wrappers;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the typed plan from the tree that Spark publishes. Nothing outside reads its text. */
public final class PlanParser {
  private static final int MAX_OUTLINE_CHARS = 1500;

  /** A node still to be visited, with what the wrappers above it said. */
  private record Visit(
      PlanNode node, @Nullable Operator parent, Wrappers wrappers, List<PlanNode> parts) {}

  private record Line(PlanNode node, int depth, String reader) {}

  private PlanParser() {}

  /**
   * Parses each operator's details only when they are asked for.
   *
   * @param enclosing the plan of the command that runs this query, if one does
   */
  public static Plan parse(PlanNode root, LiveQuery live, Supplier<@Nullable Plan> enclosing) {
    List<Operator> operators = new ArrayList<>();
    Deque<Visit> pending =
        new ArrayDeque<>(List.of(new Visit(root, null, new Wrappers(null, "", false), List.of())));
    while (!pending.isEmpty()) {
      Visit visit = pending.pop();
      PlanNode node = visit.node();
      OperatorKind kind = EngineNames.kindOf(node.name());
      Operator parent = visit.parent();
      Wrappers above = visit.wrappers();
      Wrappers below;
      List<PlanNode> parts = List.of();
      if (kind == OperatorKind.WRAPPER || kind == OperatorKind.READER) {
        parts =
            EngineNames.isPartOfExchange(node.name())
                ? Stream.concat(visit.parts().stream(), Stream.of(node)).toList()
                : visit.parts();
        below =
            new Wrappers(
                kind == OperatorKind.READER ? readerOf(node) : above.reader(),
                node.name().startsWith("WholeStageCodegen") ? node.name() : above.codegenStage(),
                above.adaptive() || node.name().startsWith("AdaptiveSparkPlan"));
      } else {
        parent =
            new Operator(new PublishedNode(whole(node, visit.parts()), kind), above, parent, live);
        operators.add(parent);
        // A cached plan and a subquery have an AQE node of their own, or none.
        below =
            new Wrappers(
                null,
                kind.isBoundary() ? "" : above.codegenStage(),
                above.adaptive() && kind != OperatorKind.CACHE && kind != OperatorKind.SUBQUERY);
      }
      for (int i = node.children().size() - 1; i >= 0; i--) {
        pending.push(new Visit(node.children().get(i), parent, below, parts));
      }
    }
    return new Plan(operators, live, enclosing);
  }

  /** With the metrics and arguments of its other parts. */
  private static PlanNode whole(PlanNode node, List<PlanNode> parts) {
    if (parts.isEmpty()) {
      return node;
    }
    Map<String, Long> metrics = new HashMap<>(node.metrics());
    StringBuilder text = new StringBuilder(node.text());
    for (PlanNode part : parts) {
      metrics.putAll(part.metrics());
      text.append(part.text().replaceFirst("^\\S+(?: ([A-Z_]+)\\b)?.*", ", [], $1"));
    }
    return new PlanNode(node.name(), text.toString(), node.metadata(), metrics, node.children());
  }

  private static Operator.Reader readerOf(PlanNode node) {
    String text = node.text();
    return new Operator.Reader(
        node.metrics(),
        text.contains("coalesced"),
        text.contains("skewed"),
        text.contains("local"));
  }

  /** The operators' names as an indented tree, cut short where the plan is large. */
  public static String outline(PlanNode root) {
    StringBuilder text = new StringBuilder();
    Deque<Line> pending = new ArrayDeque<>(List.of(new Line(root, 0, "")));
    while (!pending.isEmpty()) {
      Line line = pending.pop();
      PlanNode node = line.node();
      OperatorKind kind = EngineNames.kindOf(node.name());
      boolean shown = kind != OperatorKind.WRAPPER && kind != OperatorKind.READER;
      if (shown && text.length() > MAX_OUTLINE_CHARS) {
        return text.append("...").toString();
      } else if (shown) {
        text.append(" ".repeat(line.depth()))
            .append(Words.shorten(node.name().strip(), 120))
            .append(line.reader())
            .append('\n');
      }
      String reader =
          kind == OperatorKind.READER ? " (" + node.text() + ")" : shown ? "" : line.reader();
      for (int i = node.children().size() - 1; i >= 0; i--) {
        pending.push(new Line(node.children().get(i), line.depth() + (shown ? 1 : 0), reader));
      }
    }
    return text.toString().stripTrailing();
  }
}
