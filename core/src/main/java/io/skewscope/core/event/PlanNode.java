package io.skewscope.core.event;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A node of a physical plan as Spark publishes it.
 *
 * @param text Spark's one-line form of the node, with its keys and conditions
 * @param metadata for a file scan, its format, location and filters
 * @param metrics accumulator ids by metric name
 */
public record PlanNode(
    String name,
    String text,
    Map<String, String> metadata,
    Map<String, Long> metrics,
    List<PlanNode> children) {
  /** The agent and a replay cut a plan alike, so that both reach the same verdict. */
  public static final int MAX_NODES = 20_000;

  public static final int MAX_TEXT_CHARS = 4000;

  /** Spark marks a stream's event-time column as in {@code ts#3-T5000ms}. That is not its name. */
  private static final Pattern WATERMARK = Pattern.compile("(#\\d+L?)-T\\d+ms");

  public PlanNode {
    text = text.contains("-T") ? WATERMARK.matcher(text).replaceAll("$1") : text;
  }
}
