package io.skewscope.core.plan;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as Catalyst has it. It is asked only about findings, so a healthy job pays nothing. */
public interface LiveQuery {
  /** For a log, and for a query that was over before the agent could look. */
  LiveQuery NONE = new Known(Map.of(), null);

  /**
   * What Catalyst knows of one operator.
   *
   * @param node null where the published plan must serve
   * @param source a scan's table or path, which the published plan cuts short
   * @param codeLine the file and line where the job wrote it
   * @param sqlLine its line within a SQL text or a view
   */
  record Description(
      @Nullable Node node,
      @Nullable Step step,
      @Nullable String source,
      @Nullable String codeLine,
      @Nullable String sqlLine) {
    public static final Description NONE = new Description(null, null, null, null, null);
  }

  /** The operator that has this metric. */
  Description describe(long metricId);

  /** The line of the nearest operator of this name above the one that has this metric. */
  @Nullable String lineAbove(long metricId, String name);

  /** The table or path that the query writes. */
  @Nullable String target();

  /**
   * Asks the query that runs this one about operators that this one does not have. From Spark 4.1,
   * the plan of a {@code foreachBatch} write shows those of its micro-batch.
   */
  record Nested(LiveQuery own, LiveQuery outer) implements LiveQuery {
    @Override
    public Description describe(long metricId) {
      Description description = own.describe(metricId);
      return description.equals(Description.NONE) ? outer.describe(metricId) : description;
    }

    @Override
    public @Nullable String lineAbove(long metricId, String name) {
      String line = own.lineAbove(metricId, name);
      return line == null ? outer.lineAbove(metricId, name) : line;
    }

    @Override
    public @Nullable String target() {
      return own.target();
    }
  }

  /** One whose answers are all at hand. */
  record Known(Map<Long, Description> byMetric, @Nullable String target) implements LiveQuery {
    @Override
    public Description describe(long metricId) {
      return byMetric.getOrDefault(metricId, Description.NONE);
    }

    @Override
    public @Nullable String lineAbove(long metricId, String name) {
      return null;
    }
  }
}
