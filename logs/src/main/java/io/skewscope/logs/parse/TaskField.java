package io.skewscope.logs.parse;

import io.skewscope.core.event.TaskMetrics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The values that are read of a task's start or end, each by its name and that of the object it is
 * in.
 */
enum TaskField {
  STAGE_ID("", "Stage ID", Type.INT, -1),
  STAGE_ATTEMPT("", "Stage Attempt ID", Type.INT, 0),
  TASK_ID("Task Info", "Task ID", Type.LONG, -1),
  INDEX("Task Info", "Index", Type.INT, 0),
  PARTITION("Task Info", "Partition ID", Type.INT, -1),
  LAUNCHED("Task Info", "Launch Time", Type.LONG, 0),
  FINISHED("Task Info", "Finish Time", Type.LONG, 0),
  EXECUTOR("Task Info", "Executor ID", Type.TEXT, 0),
  HOST("Task Info", "Host", Type.TEXT, 0),
  DESERIALIZE_MILLIS("Task Metrics", "Executor Deserialize Time", Type.LONG, 0),
  CPU_NANOS("Task Metrics", "Executor CPU Time", Type.LONG, TaskMetrics.UNKNOWN * 1_000_000),
  GC_MILLIS("Task Metrics", "JVM GC Time", Type.LONG, 0),
  SPILL_BYTES("Task Metrics", "Disk Bytes Spilled", Type.LONG, 0),
  FETCH_WAIT_MILLIS("Shuffle Read Metrics", "Fetch Wait Time", Type.LONG, 0),
  REMOTE_BYTES("Shuffle Read Metrics", "Remote Bytes Read", Type.LONG, 0),
  LOCAL_BYTES("Shuffle Read Metrics", "Local Bytes Read", Type.LONG, 0),
  SHUFFLE_RECORDS("Shuffle Read Metrics", "Total Records Read", Type.LONG, 0),
  INPUT_BYTES("Input Metrics", "Bytes Read", Type.LONG, 0),
  INPUT_RECORDS("Input Metrics", "Records Read", Type.LONG, 0);

  enum Type {
    INT,
    LONG,
    TEXT
  }

  private static final Map<String, Map<String, TaskField>> BY_OBJECT = new HashMap<>();
  private static final long[] DEFAULTS = new long[values().length];

  static {
    for (TaskField field : values()) {
      BY_OBJECT.computeIfAbsent(field.object, object -> new HashMap<>()).put(field.key, field);
      DEFAULTS[field.slot()] = field.missing;
    }
  }

  final Type type;
  private final String object;
  private final String key;
  private final long missing;

  TaskField(String object, String key, Type type, long missing) {
    this.object = object;
    this.key = key;
    this.type = type;
    this.missing = missing;
  }

  /** The fields of one object by their names; the event's own are those of "". */
  static Map<String, TaskField> of(String object) {
    return BY_OBJECT.getOrDefault(object, Map.of());
  }

  /** A place for each field, with the value that stands for a missing one. */
  static long[] newNumbers() {
    return Arrays.copyOf(DEFAULTS, DEFAULTS.length);
  }

  @SuppressWarnings("EnumOrdinal") // Never stored.
  int slot() {
    return ordinal();
  }
}
