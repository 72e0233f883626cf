package io.skewscope.core.stage;

import io.skewscope.core.settings.AqeSettings;
import io.skewscope.core.settings.Redactor;
import io.skewscope.core.settings.SlaSettings;
import io.skewscope.core.settings.Thresholds;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whose work a stage or query is, and the settings under which it runs.
 *
 * @param guest whether it has set another pipeline than the application's
 */
public record JobContext(
    String pipeline,
    boolean guest,
    Map<String, String> labels,
    String description,
    String callSite,
    @Nullable Long executionId,
    boolean streaming,
    AqeSettings aqe,
    Thresholds thresholds,
    SlaSettings sla,
    Redactor redactor) {}
