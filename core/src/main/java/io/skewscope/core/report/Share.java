package io.skewscope.core.report;

import java.time.Instant;
import java.util.Map;

/**
 * One pipeline's part of an application whose queries name their own, as on a shared server.
 *
 * @param state running while the application runs; then how the pipeline's last work ended
 * @param lastActiveAt when it last had a query or stage
 */
public record Share(
    String pipeline,
    Map<String, String> labels,
    State state,
    Instant lastActiveAt,
    Report.Totals totals,
    Sla sla) {}
