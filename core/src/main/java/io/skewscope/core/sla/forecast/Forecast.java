package io.skewscope.core.sla.forecast;

import io.skewscope.core.event.StageKey;
import io.skewscope.core.sla.precedent.Moment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When the running stages, their queries and the application will finish.
 *
 * @param application null while there is neither work nor history to go by
 * @param evenFinishes when each stage would have finished with its work spread evenly over the
 *     slots
 * @param moment where the run stood; null without a forecast for the application, as is {@code
 *     moreSlots}
 */
public record Forecast(
    @Nullable Finish application,
    Map<Long, Finish> queries,
    Map<StageKey, Finish> stages,
    Map<StageKey, Long> evenFinishes,
    @Nullable Moment moment,
    @Nullable MoreSlots moreSlots) {
  public static final Forecast NONE = new Forecast(null, Map.of(), Map.of(), Map.of(), null, null);

  public boolean isEmpty() {
    return application == null && queries.isEmpty() && stages.isEmpty();
  }

  /** For a pipeline that shares the application with others. */
  public Forecast withoutApplication() {
    return new Forecast(null, queries, stages, evenFinishes, null, null);
  }
}
