package io.skewscope.core.report;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One thing to do about a finding.
 *
 * @param settings all that it needs
 * @param safeAsConf whether giving them to spark-submit cures it, and harms no other query; null
 *     for a fix that was never fitted to the others of its run, as in an older report
 * @param sql statements that take the place of the job's step; null unless they are sure to
 * @param pyspark the same for DataFrames
 * @param scala null also where it is the same as {@code pyspark}
 * @param whyNoCode a sentence, where there is none in any language
 * @param draft null once the fix has been fitted to the run's other fixes
 */
public record Fix(
    Technique technique,
    String summary,
    Map<String, String> settings,
    @Nullable Boolean safeAsConf,
    @Nullable String sql,
    @Nullable String pyspark,
    @Nullable String scala,
    @Nullable String whyNoCode,
    @JsonIgnore @Nullable Draft draft) {
  /** How the fix works. */
  public enum Technique {
    SETTINGS,
    EXTENSION,
    ROUTE_AROUND,
    BROADCAST,
    SALT,
    DISTINCT_KEYS,
    SPREAD_INPUT,
    DROP_REPARTITION,
    REBALANCE,
    TWO_PHASE,
    TIE_BREAK,
    RANGE_BUCKETS,
    WINDOW_BUCKETS,
    PARQUET,
    COMPACT,
    /** Needs a decision that only the job's owner can make, so it comes without code. */
    @JsonEnumDefaultValue
    MANUAL;

    public boolean leavesQueryAsItIs() {
      return this == SETTINGS || this == EXTENSION;
    }
  }

  /** What a fix is written from. Only the engine looks inside. */
  public interface Draft {}

  /** Each as {@code key=value}; empty unless settings alone are the cure. */
  public List<String> curingSettings() {
    return technique.leavesQueryAsItIs()
        ? new TreeMap<>(settings).entrySet().stream().map(Object::toString).toList()
        : List.of();
  }

  /** Options for spark-submit; empty unless they are safe. */
  public List<String> confOptions() {
    return Boolean.TRUE.equals(safeAsConf)
        ? curingSettings().stream().map("--conf "::concat).toList()
        : List.of();
  }

  /** As a report has it, with any sentences that its run's other work calls for. */
  public Fix fitted(boolean safe, String remarks) {
    return new Fix(
        technique, summary + remarks, settings, safe, sql, pyspark, scala, whyNoCode, null);
  }
}
