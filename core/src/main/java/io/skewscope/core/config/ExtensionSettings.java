package io.skewscope.core.config;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a job stands to the extension.
 *
 * @param named the classes in {@code spark.sql.extensions}
 * @param enabled false also for a value that cannot be read, since that was meant to turn it off
 */
public record ExtensionSettings(List<String> named, boolean enabled) {
  public static final String KEY = "spark.sql.extensions";
  public static final String CLASS = "io.skewscope.SkewExtension";

  public static ExtensionSettings read(Map<String, String> properties) {
    SettingsReader reader = new SettingsReader(properties, bad -> {});
    return new ExtensionSettings(
        Stream.of(properties.getOrDefault(KEY, "").split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList(),
        Stream.of(Setting.ENABLED, Setting.EXTENSION_ENABLED)
            .map(reader::text)
            .allMatch(value -> value == null || value.equalsIgnoreCase("true")));
  }

  public boolean isLoaded() {
    return named.contains(CLASS);
  }

  /** The value of {@code spark.sql.extensions} that loads it beside the job's other extensions. */
  public String withOurs() {
    return String.join(",", Stream.concat(named.stream(), Stream.of(CLASS)).toList());
  }
}
