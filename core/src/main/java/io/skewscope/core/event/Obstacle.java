package io.skewscope.core.event;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/**
 * Why the extension leaves a task as large as it is.
 *
 * @param operator the name of the one in the way; empty where none is
 */
public record Obstacle(Kind kind, String operator) {
  /** Event logs hold these names. */
  public enum Kind {
    UNPROVEN_OPERATOR,
    UNPROVEN_EXPRESSION,
    NEEDS_WHOLE_KEYS,
    KEEPS_UNMATCHED_ROWS,
    COPIES_MAY_DIFFER,
    RETRY_MAY_DIFFER,
    JOB_REPARTITIONS,
    PARTITIONS_ARE_HANDED_ON,
    UNDER_THRESHOLD,
    ONE_MAP_OUTPUT,
    MAP_OUTPUTS_LOST,
    NO_GAIN,
    /** One that a newer version has logged. */
    @JsonEnumDefaultValue
    UNKNOWN;

    public Obstacle at(String operator) {
      return new Obstacle(this, operator);
    }
  }
}
