package io.skewscope.core.config;

import org.jspecify.annotations.Nullable;

/** Every {@code spark.skewscope.} setting. */
public enum Setting {
  ENABLED("enabled", "true"),
  PIPELINE("pipeline", null),
  PORT("port", "14937"),
  BIND("bind", null),
  TOKEN("token", null),
  DIR("dir", null),
  POLICY("policy", null),
  RUN_ID("run.id", null),
  RUN_KIND("run.kind", "scheduled"),
  RUN_LAST_TRY("run.lastTry", "true"),
  RUN_START("run.start", null),
  SLA_DURATION("sla.duration", null),
  SLA_DEADLINE("sla.deadline", null),
  SLA_QUERY("sla.query", null),
  PUSH_URL("pushgateway.url", null),
  PUSH_USER("pushgateway.user", null),
  PUSH_PASSWORD("pushgateway.password", null),
  PUSH_TOKEN("pushgateway.token", null),
  PUSH_CA_FILE("pushgateway.caFile", null),
  PUSH_INTERVAL("pushgateway.interval", "10s"),
  PUSH_TIMEOUT("pushgateway.timeout", "5s"),
  SKEW_THRESHOLD("skew.threshold", "64m"),
  SKEW_FACTOR("skew.factor", "2.5"),
  EXTENSION_ENABLED("extension.enabled", "true"),
  STRAGGLER_MIN_DELAY("straggler.minDelay", "10s"),
  STRAGGLER_FACTOR("straggler.factor", "2.5"),
  DELAY_MIN_WAIT("delay.minWait", "10s"),
  HOT_KEY_SAMPLE("hotKey.sample", "false"),
  HOT_KEY_MAX_BYTES("hotKey.maxBytes", "32m"),
  HOT_KEY_TIMEOUT("hotKey.timeout", "5s"),
  UI_ENABLED("ui.enabled", "true"),
  UI_SHOW_KEYS("ui.showKeys", "false");

  public static final String PREFIX = "spark.skewscope.";
  public static final String LABEL_PREFIX = PREFIX + "label.";

  private final String key;
  private final @Nullable String defaultValue;

  Setting(String name, @Nullable String defaultValue) {
    this.key = PREFIX + name;
    this.defaultValue = defaultValue;
  }

  public String key() {
    return key;
  }

  public @Nullable String defaultValue() {
    return defaultValue;
  }
}
