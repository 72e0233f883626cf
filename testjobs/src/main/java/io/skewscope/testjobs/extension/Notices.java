package io.skewscope.testjobs.extension;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Hears what the extension does, by the description of the query. */
final class Notices extends SparkListener {
  static final String SPLIT = "split";
  static final String RANGES = "ranges";

  private static final ObjectMapper JSON = new ObjectMapper();
  private final SparkContext context;
  private final Map<Long, String> descriptions = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> heard = new ConcurrentHashMap<>();

  Notices(SparkContext context) {
    this.context = context;
    context.addSparkListener(this);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    JsonNode recut = recutOf(event);
    if (event instanceof SparkListenerSQLExecutionStart start) {
      descriptions.put(start.executionId(), start.description());
    } else if (!recut.isMissingNode()) {
      Set<String> ofQuery =
          heard.computeIfAbsent(
              descriptions.getOrDefault(recut.path("executionId").asLong(), ""),
              first -> ConcurrentHashMap.newKeySet());
      actionOf(event).ifPresent(ofQuery::add);
      if (recut.hasNonNull("left")) {
        ofQuery.add(recut.path("left").path("kind").asText());
      }
    }
  }

  static Optional<String> actionOf(SparkListenerEvent event) {
    return Optional.of(recutOf(event))
        .filter(recut -> recut.path("applied").asBoolean())
        .map(recut -> recut.path("largest").path("split").asBoolean() ? SPLIT : RANGES);
  }

  /** As JSON, since the event's class may come from any build of the extension. */
  private static JsonNode recutOf(SparkListenerEvent event) {
    return event.getClass().getSimpleName().equals("SparkListenerRecut")
        ? JSON.valueToTree(event).path("recut")
        : MissingNode.getInstance();
  }

  /** {@link #SPLIT}, {@link #RANGES} and the names of obstacles. */
  Set<String> take(String description) throws TimeoutException {
    context.listenerBus().waitUntilEmpty(60_000);
    Set<String> taken = heard.remove(description);
    return taken == null ? Set.of() : new TreeSet<>(taken);
  }
}
