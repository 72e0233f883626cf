package io.skewscope.core.report;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.Map;

/** Why a finding came about. Their order means nothing. */
public enum Reason {
  RDD(Kind.UNHANDLED_SKEW, "Hot partition in an RDD shuffle"),
  SINGLE_PARTITION(Kind.UNHANDLED_SKEW, "All rows go through one task"),
  WINDOW(Kind.UNHANDLED_SKEW, "Hot partition in a window"),
  AGGREGATION(Kind.UNHANDLED_SKEW, "Hot partition in an aggregation"),
  SORT(Kind.UNHANDLED_SKEW, "Hot partition in a sort"),
  USER_REPARTITION(Kind.UNHANDLED_SKEW, "Hot partition after a repartition"),
  JOIN_TYPE(Kind.UNHANDLED_SKEW, "Hot partition on a join side that AQE cannot split"),
  INDIRECT_INPUT(Kind.UNHANDLED_SKEW, "Hot partition in a join that AQE cannot split"),
  UNSPLITTABLE_BLOCK(Kind.UNHANDLED_SKEW, "Hot partition from a single map output"),
  STREAMING(Kind.UNHANDLED_SKEW, "Hot partition in a streaming query"),
  BROADCAST_STREAM(Kind.UNHANDLED_SKEW, "Hot partition in a join that became a broadcast"),
  LOST_MAP_OUTPUTS(Kind.UNHANDLED_SKEW, "Hot partition whose map outputs were lost"),
  AQE_DISABLED(Kind.UNHANDLED_SKEW, "Hot partition, and AQE is off", true),
  SKEW_JOIN_DISABLED(Kind.UNHANDLED_SKEW, "Hot partition, and AQE's splitting is off", true),
  BLIND_STATISTICS(Kind.UNHANDLED_SKEW, "Hot partition that AQE cannot see", true),
  BELOW_THRESHOLD(Kind.UNHANDLED_SKEW, "Hot partition under AQE's size threshold", true),
  BELOW_FACTOR(Kind.UNHANDLED_SKEW, "Hot partition under AQE's skew factor", true),
  EXTRA_SHUFFLE(Kind.UNHANDLED_SKEW, "Hot partition that AQE declined to split", true),

  SPLIT(Kind.HANDLED_SKEW, "AQE split a hot partition"),
  CURED(Kind.HANDLED_SKEW, "The extension cut up a task that was too large"),

  DATA_SKEW(Kind.STRAGGLER, "Slow task with more data than the other tasks"),
  INPUT_SKEW(Kind.STRAGGLER, "Slow task with a large input"),
  HOT_BUCKET(Kind.STRAGGLER, "Slow task with a hot bucket"),
  ROW_EXPLOSION(Kind.STRAGGLER, "Slow task that multiplies its rows"),
  NON_EQUI_JOIN(Kind.STRAGGLER, "Slow task in a join on a range or inequality"),
  SLOW_EXECUTOR(Kind.STRAGGLER, "Slow executor"),
  GC(Kind.STRAGGLER, "Slow task that is collecting garbage"),
  SPILL(Kind.STRAGGLER, "Slow task that spills to disk"),
  FETCH_WAIT(Kind.STRAGGLER, "Slow task that waits for shuffle data"),
  WAITING(Kind.STRAGGLER, "Slow task that waits rather than works"),

  COALESCE(Kind.TOO_FEW_TASKS, "A coalesce leaves too few tasks"),
  REPARTITION(Kind.TOO_FEW_TASKS, "The job asks for too few partitions"),
  AQE_MERGED(Kind.TOO_FEW_TASKS, "AQE merged a shuffle into too few tasks"),
  FEW_KEYS(Kind.TOO_FEW_TASKS, "Too few keys to fill the task slots"),
  UNSPLITTABLE_INPUT(Kind.TOO_FEW_TASKS, "The input comes in too few pieces"),
  JDBC(Kind.TOO_FEW_TASKS, "A JDBC read over too few connections"),

  NO_EXECUTORS(Kind.DELAY, "Tasks wait for executors"),
  QUEUED(Kind.DELAY, "A job waits behind another job"),
  PLANNING(Kind.DELAY, "The driver is slow to plan a query"),
  FILE_LISTING(Kind.DELAY, "Listing files takes long"),
  JOB_COMMIT(Kind.DELAY, "Committing the output takes long"),
  BROADCAST(Kind.DELAY, "The driver is slow to build a broadcast"),
  DRIVER_CODE(Kind.DELAY, "The job's own code runs in the driver alone"),

  OUT_OF_MEMORY(Kind.SKEW_FAILURE, "Hot partition runs out of memory"),
  EXECUTOR_LOST(Kind.SKEW_FAILURE, "Hot partition keeps losing its executor"),

  SMALL_FILES_WRITTEN(Kind.FILE_LAYOUT, "Many small files written"),
  SMALL_FILES_READ(Kind.FILE_LAYOUT, "Many small files read"),
  ROW_FORMAT(Kind.FILE_LAYOUT, "Costly scan of CSV or JSON"),
  FILTER_NOT_PUSHED(Kind.FILE_LAYOUT, "Filter does not reach the scan"),

  LOST_EXECUTOR(Kind.WASTED_WORK, "Work is done again after an executor was lost"),
  FAILED_TASKS(Kind.WASTED_WORK, "Tasks fail and run again"),
  NESTED_LOOP(Kind.WASTED_WORK, "A join tests every pair of rows"),

  /** Any kind may have it, and gives it its headline. */
  @JsonEnumDefaultValue
  UNKNOWN(Kind.UNKNOWN, "");

  /** The troubles of one slow task that all tasks can have alike, which makes them wasted work. */
  private static final Map<Reason, String> OF_ALL_TASKS =
      Map.of(GC, "Tasks spend their time collecting garbage", SPILL, "Tasks spill to disk");

  private final Kind kind;
  private final String headline;
  private final boolean curedBySettings;

  Reason(Kind kind, String headline) {
    this(kind, headline, false);
  }

  Reason(Kind kind, String headline, boolean curedBySettings) {
    this.kind = kind;
    this.headline = headline;
    this.curedBySettings = curedBySettings;
  }

  public Kind kind() {
    return kind;
  }

  /** A finding in a few plain words, for a reader who does not know our names for things. */
  public String headline(Kind ofFinding) {
    if (this == UNKNOWN) {
      return ofFinding.headlineOfUnknown();
    }
    return ofFinding == Kind.WASTED_WORK ? OF_ALL_TASKS.getOrDefault(this, headline) : headline;
  }

  boolean isOf(Kind other) {
    return kind == other || (other == Kind.WASTED_WORK && OF_ALL_TASKS.containsKey(this));
  }

  /** Whether Spark's settings alone can remove it. */
  public boolean isCuredBySettings() {
    return curedBySettings;
  }
}
