package io.skewscope.core.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skewscope.core.settings.Setting;
import io.skewscope.core.settings.Settings;
import io.skewscope.core.text.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads a policy from YAML. It keeps what is right and lists each mistake with its line. Values are
 * taken as written, so that 06:00 stays a time and "no" stays a word.
 */
public final class PolicyReader {
  private static final int MAX_BYTES = 1 << 20;

  /** The agent has read its other settings before the policy comes. */
  private static final Set<Setting> SETTABLE =
      EnumSet.of(
          Setting.SKEW_THRESHOLD,
          Setting.SKEW_FACTOR,
          Setting.STRAGGLER_MIN_DELAY,
          Setting.STRAGGLER_FACTOR,
          Setting.SLA_DURATION,
          Setting.SLA_QUERY);

  private final List<Rule> rules = new ArrayList<>();
  private final List<String> mistakes = new ArrayList<>();

  private PolicyReader() {}

  public static Policy read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      return Policy.broken("it is larger than " + Words.bytes(MAX_BYTES));
    }
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(10_000);
    try {
      return new PolicyReader()
          .policyOf(new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(bytes))));
    } catch (MarkedYAMLException e) {
      String hint =
          String.valueOf(e.getContext()).contains("alias")
              ? "; put a pattern that begins with * in quotes"
              : "";
      return Policy.broken(
          "line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem() + hint);
    } catch (YAMLException e) {
      return Policy.broken(
          e.getCause() instanceof CharacterCodingException
              ? "it is not saved as UTF-8"
              : "it is not YAML text: " + e.getMessage());
    }
  }

  private Policy policyOf(@Nullable Node root) {
    Map<String, Node> fields = root instanceof MappingNode ? fields(root) : Map.of();
    if (!(fields.get("pipelines") instanceof SequenceNode pipelines)) {
      return Policy.broken(
          "line "
              + (root == null ? 1 : line(root))
              + ": expected \"pipelines:\" and under it a list of entries, each beginning with \"- match:\"");
    }
    fields.forEach(
        (name, value) -> {
          if (!name.equals("pipelines")) {
            mistake(value, "\"" + name + "\" means nothing here; check its indentation");
          }
        });
    if (!mistakes.isEmpty()) {
      rules.add(Rule.UNREADABLE);
    }
    pipelines.getValue().forEach(this::addRules);
    return new Policy(List.copyOf(rules), List.copyOf(mistakes));
  }

  private void addRules(Node entry) {
    int before = mistakes.size();
    Map<String, Node> fields = fields(entry);
    Map<String, String> properties = new HashMap<>();
    List<String> schedule = new ArrayList<>();
    fields.forEach(
        (name, value) -> {
          switch (name) {
            case "match" -> {}
            case "labels" ->
                fields(value)
                    .forEach((label, text) -> set(properties, Setting.LABEL_PREFIX + label, text));
            case "settings" ->
                fields(value).forEach((setting, text) -> addSetting(properties, setting, text));
            case "schedule", "deadline" -> {
              String text = String.join(", ", texts(value));
              if (text.isEmpty()) {
                mistake(value, "the " + name + " is empty");
              } else {
                schedule.add((name.equals("deadline") ? "by " : "") + text);
              }
            }
            default ->
                mistake(
                    value,
                    "\"" + name + "\" is none of match, labels, settings, schedule and deadline");
          }
        });
    Schedule due = null;
    try {
      due = schedule.isEmpty() ? null : ScheduleText.parse(String.join(", ", schedule));
    } catch (IllegalArgumentException e) {
      mistake(
          fields.getOrDefault("deadline", fields.getOrDefault("schedule", entry)),
          String.valueOf(e.getMessage()));
    }
    Node match = fields.get("match");
    List<String> patterns = match == null ? List.of() : texts(match);
    if (patterns.isEmpty()) {
      if (entry instanceof MappingNode) {
        mistake(entry, "this entry needs a match: a pipeline's name, or a pattern with *");
      }
      rules.add(Rule.UNREADABLE);
    }
    for (String pattern : patterns) {
      if (pattern.matches("\\^.*|.*\\$")) {
        mistake(
            requireNonNull(match),
            pattern + " looks like a regular expression; only * is special here");
      }
      rules.add(new Rule(pattern, Map.copyOf(properties), due, mistakes.size() > before));
    }
  }

  private void addSetting(Map<String, String> properties, String name, Node value) {
    if (value instanceof MappingNode && !name.contains(".")) {
      fields(value).forEach((part, inner) -> addSetting(properties, name + "." + part, inner));
      return;
    }
    String key = name.startsWith(Setting.PREFIX) ? name : Setting.PREFIX + name;
    if (SETTABLE.stream().anyMatch(setting -> setting.key().equals(key))) {
      set(properties, key, value);
    } else {
      String names =
          SETTABLE.stream()
              .map(setting -> setting.key().substring(Setting.PREFIX.length()))
              .collect(joining(", "));
      mistake(value, "a policy cannot set " + name + "; it can set " + names);
    }
  }

  /** Checks the value as the agent would check the same Spark property. */
  private void set(Map<String, String> properties, String key, Node value) {
    if (!(value instanceof ScalarNode scalar) || scalar.getValue().isBlank()) {
      mistake(value, key.substring(Setting.PREFIX.length()) + " needs one value");
      return;
    }
    int before = mistakes.size();
    Settings.read(
        Map.of(key, scalar.getValue()),
        warning ->
            mistake(
                value,
                warning
                    .replace("Ignoring " + Setting.PREFIX, "")
                    .replaceFirst("\\.( Using the default.*)?$", "")));
    if (mistakes.size() == before) {
      properties.put(key, scalar.getValue());
    }
  }

  private Map<String, Node> fields(Node node) {
    Map<String, Node> fields = new LinkedHashMap<>();
    if (!(node instanceof MappingNode mapping)) {
      mistake(node, "expected \"name: value\" lines here");
      return fields;
    }
    for (NodeTuple field : mapping.getValue()) {
      String name = String.join(" ", texts(field.getKeyNode()));
      if (fields.put(name, field.getValueNode()) != null) {
        mistake(
            field.getKeyNode(),
            "\"" + name + "\" is given twice; is a \"-\" missing before a new entry?");
      }
    }
    return fields;
  }

  /** One text, or a list of them. */
  private List<String> texts(Node node) {
    List<String> texts = new ArrayList<>();
    for (Node item : node instanceof SequenceNode list ? list.getValue() : List.of(node)) {
      if (!(item instanceof ScalarNode scalar)) {
        mistake(item, "expected a text here");
      } else if (!scalar.getValue().isBlank()) {
        texts.add(scalar.getValue().replace('\u00a0', ' ').strip());
      }
    }
    return texts;
  }

  private void mistake(Node where, String cause) {
    mistakes.add("line " + line(where) + ": " + Words.shorten(cause, 300));
  }

  private static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
