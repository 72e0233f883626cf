package io.skewscope.agent.spark;

import io.skewscope.core.event.PlanNode;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;

/** Copies Spark's description of a plan into the engine's own tree, up to a size. */
final class Plans {

  private int room = PlanNode.MAX_NODES;

  private Plans() {}

  static PlanNode copy(SparkPlanInfo root) {
    return new Plans().node(root);
  }

  private PlanNode node(SparkPlanInfo info) {
    room--;
    List<PlanNode> children = new ArrayList<>();
    for (SparkPlanInfo child : Scala.list(SparkPlanInfo.class, info, "children")) {
      if (room > 0) {
        children.add(node(child));
      }
    }
    Map<String, Long> metrics = new HashMap<>();
    for (SQLMetricInfo metric : Scala.list(SQLMetricInfo.class, info, "metrics")) {
      metrics.put(metric.name(), metric.accumulatorId());
    }
    return new PlanNode(
        info.nodeName(),
        Words.shorten(info.simpleString(), PlanNode.MAX_TEXT_CHARS),
        Scala.toMap(String.class, String.class, info.metadata()),
        metrics,
        children);
  }
}
