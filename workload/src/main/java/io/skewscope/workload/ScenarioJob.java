package io.skewscope.workload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs scenarios, reads the agent's findings, applies their fixes and runs again.
 *
 * <p>Arguments: the scenarios' folder, a scratch folder, then scenario names and these options:
 * {@code --fix} applies each finding's first fix, {@code --all-fixes} every one that has code,
 * {@code --blind} does not ask the agent for its findings, and {@code --rest} saves Spark's own
 * task summaries. Each run prints one line: {@link #RUN} and JSON.
 */
public final class ScenarioJob {
  /** Begins the line that announces a run. */
  public static final String START = "@start ";

  /** Begins the line that describes a finished run. */
  public static final String RUN = "@run ";

  private final Sessions sessions;
  private final List<String> options;

  /** These need a new SparkContext, so they all run at the end. */
  private final Map<Scenario, Map<String, String>> withExtension = new LinkedHashMap<>();

  private ScenarioJob(Sessions sessions, List<String> options) {
    this.sessions = sessions;
    this.options = options;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[0]);
    Path scratch = Path.of(arguments[1]);
    List<String> rest = List.of(arguments).subList(2, arguments.length);
    Map<String, Scenario> scenarios = Scenario.readAll(folder);
    try (Sessions sessions = new Sessions(folder, scratch)) {
      ScenarioJob job = new ScenarioJob(sessions, rest);
      for (String name : rest) {
        if (!name.startsWith("--")) {
          job.study(requireNonNull(scenarios.get(name), name));
        }
      }
      for (Map.Entry<Scenario, Map<String, String>> one : job.withExtension.entrySet()) {
        job.run(one.getKey(), "extension", one.getValue(), List.of(one.getKey().query()));
      }
    }
  }

  private void study(Scenario scenario) throws IOException, InterruptedException {
    JsonNode finding = run(scenario, "before", Map.of(), List.of(scenario.query())).path(0);
    List<JsonNode> fixes = new ArrayList<>();
    if (options.contains("--fix") || options.contains("--all-fixes")) {
      fixes.add(finding.path("fix"));
    }
    if (options.contains("--all-fixes")) {
      finding.path("alternatives").forEach(fixes::add);
    }
    for (JsonNode fix : fixes) {
      String technique = fix.path("technique").asText();
      if (!scenario.list("fixes").contains(technique) || technique.equals("manual")) {
        continue;
      }
      if (technique.equals("extension")) {
        withExtension.put(scenario, settingsOf(fix.path("settings")));
      } else if (technique.equals("settings")) {
        run(scenario, technique, settingsOf(fix.path("settings")), List.of(scenario.query()));
      } else {
        // Each run has a session of its own, so what puts the settings back is left out.
        List<String> statements = new ArrayList<>(Scenario.statementsOf(fix.path("sql").asText()));
        while (statements.get(statements.size() - 1).matches("(?s)(RE)?SET .*")) {
          statements.remove(statements.size() - 1);
        }
        run(scenario, technique, Map.of(), statements);
      }
    }
  }

  /** Empty unless settings alone are the fix. */
  public static JsonNode curingSettings(JsonNode fix) {
    return fix.path("technique").asText().equals("settings")
        ? fix.path("settings")
        : JsonNodeFactory.instance.objectNode();
  }

  static Map<String, String> settingsOf(JsonNode json) {
    Map<String, String> settings = new LinkedHashMap<>();
    json.fieldNames().forEachRemaining(key -> settings.put(key, json.path(key).asText()));
    return settings;
  }

  /** Prints the run and returns its findings. */
  private JsonNode run(
      Scenario scenario, String phase, Map<String, String> settings, List<String> statements)
      throws IOException, InterruptedException {
    String description =
        phase.equals("before") ? scenario.name() : scenario.name() + " after " + phase;
    System.out.println(START + "setup");
    Session session = sessions.open(scenario, settings);
    statements.subList(0, statements.size() - 1).forEach(session::execute);
    System.out.println(START + description);
    ObjectNode run = session.measure(description, statements.get(statements.size() - 1));
    run.put("scenario", scenario.name()).put("phase", phase);
    DriverPages pages = new DriverPages(session.spark().sparkContext());
    if (!options.contains("--blind")) {
      run.set("findings", pages.findingsOf(description));
    }
    if (options.contains("--rest")) {
      for (JsonNode stage : run.path("stages")) {
        ((ObjectNode) stage).set("taskSummary", pages.taskSummary(stage.path("stageId").asInt()));
      }
    }
    System.out.println(RUN + run);
    return run.path("findings");
  }
}
