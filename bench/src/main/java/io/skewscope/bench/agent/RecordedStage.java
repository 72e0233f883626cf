package io.skewscope.bench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.util.JsonProtocol;

/**
 * Spark's own event objects for one stage of many short tasks: the largest stage of a recorded log,
 * with its tasks repeated under new ids.
 *
 * @param before from the application's start to the stage's submission
 * @param tasks each task's start and end
 */
record RecordedStage(List<SparkListenerEvent> before, List<SparkListenerEvent> tasks) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TASK_MILLIS = 20;
  private static final int SLOTS = 4;

  static RecordedStage of(Path log, int count) throws IOException {
    List<JsonNode> events = new ArrayList<>();
    try (InputStream in = new ZstdInputStream(Files.newInputStream(log))) {
      JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).forEachRemaining(events::add);
    }
    JsonNode stage =
        Collections.max(
            ofType(events, "StageSubmitted"),
            Comparator.comparingInt(event -> event.at("/Stage Info/Number of Tasks").asInt()));
    int id = stage.at("/Stage Info/Stage ID").asInt();
    ((ObjectNode) stage.path("Stage Info")).put("Number of Tasks", count);
    stage
        .at("/Stage Info/RDD Info")
        .forEach(rdd -> ((ObjectNode) rdd).put("Number of Partitions", count));
    List<SparkListenerEvent> before =
        Stream.of(
                ofType(events, "ApplicationStart"),
                ofType(events, "ExecutorAdded"),
                ofType(events, "JobStart"),
                List.of(stage))
            .flatMap(List::stream)
            .map(RecordedStage::parse)
            .toList();
    List<List<JsonNode>> recorded =
        Stream.of("TaskStart", "TaskEnd")
            .map(
                type ->
                    ofType(events, type).stream()
                        .filter(event -> event.path("Stage ID").asInt() == id)
                        .toList())
            .toList();
    List<SparkListenerEvent> tasks = new ArrayList<>();
    for (int task = 0; task < count; task++) {
      long launch =
          stage.at("/Stage Info/Submission Time").asLong() + (long) task / SLOTS * TASK_MILLIS;
      for (List<JsonNode> ofOneType : recorded) {
        JsonNode event = ofOneType.get(task % ofOneType.size());
        ((ObjectNode) event.path("Task Info"))
            .put("Task ID", task)
            .put("Index", task)
            .put("Partition ID", task)
            .put("Launch Time", launch)
            .put("Finish Time", launch + TASK_MILLIS - task % 5);
        tasks.add(parse(event));
      }
    }
    return new RecordedStage(before, tasks);
  }

  List<SparkListenerEvent> all() {
    return Stream.concat(before.stream(), tasks.stream()).toList();
  }

  private static List<JsonNode> ofType(List<JsonNode> events, String type) {
    return events.stream()
        .filter(event -> event.path("Event").asText().equals("SparkListener" + type))
        .toList();
  }

  private static SparkListenerEvent parse(JsonNode event) {
    return JsonProtocol.sparkEventFromJson(event);
  }
}
