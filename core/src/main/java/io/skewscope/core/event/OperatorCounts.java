package io.skewscope.core.event;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Values of SQL operators' metrics, by accumulator id, in the order that Spark gave them. */
public final class OperatorCounts {
  public static final OperatorCounts NONE = new OperatorCounts(new long[0], new long[0]);

  public static final String OUTPUT_ROWS = "number of output rows";
  public static final String GPU_OUTPUT_ROWS = "output rows";
  public static final String PARTITIONS = "number of partitions";
  public static final String RECORDS_READ = "records read";
  public static final String LOCAL_BYTES_READ = "local bytes read";
  public static final String REMOTE_BYTES_READ = "remote bytes read";
  public static final String RECORDS_WRITTEN = "shuffle records written";
  public static final String BYTES_WRITTEN = "shuffle bytes written";
  public static final String WRITE_NANOS = "shuffle write time";
  public static final String FILE_BYTES_WRITTEN = "written output";
  public static final String DATA_SIZE = "data size";
  public static final String FILES_READ = "number of files read";
  public static final String FILE_BYTES_READ = "size of files read";

  /** Only Kafka's scans have it. */
  public static final String KAFKA_OFFSETS_MISSED =
      "estimated number of fetched offsets out of range";

  /** The metrics of tasks and stages that the engine reads. Others need not be passed on. */
  public static final Set<String> NAMES =
      Set.of(
          OUTPUT_ROWS,
          GPU_OUTPUT_ROWS,
          RECORDS_READ,
          LOCAL_BYTES_READ,
          REMOTE_BYTES_READ,
          DATA_SIZE);

  /** The times that Spark's own operators give in milliseconds, each with what it covers. */
  public static final Map<String, String> MILLIS =
      Map.of(
          "scan time", "reading",
          "sort time", "sorting",
          "time in aggregation build", "with its input",
          "time to build hash map", "building, with its input",
          "time to build", "building",
          "time to run Python workers", "in Python",
          "task commit time", "committing");

  /** Those, and what the picture of a plan shows besides. Only a stage's totals need them. */
  public static final Set<String> NAMES_OF_TOTALS =
      Stream.of(NAMES, MILLIS.keySet(), Set.of(RECORDS_WRITTEN, BYTES_WRITTEN, WRITE_NANOS))
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  private final long[] ids;
  private final long[] values;

  private OperatorCounts(long[] ids, long[] values) {
    this.ids = ids;
    this.values = values;
  }

  public int size() {
    return ids.length;
  }

  public long id(int position) {
    return ids[position];
  }

  public long value(int position) {
    return values[position];
  }

  /** The metric's value; Spark leaves out those that are zero. */
  public long valueOf(long id) {
    for (int i = 0; i < ids.length; i++) {
      if (ids[i] == id) {
        return values[i];
      }
    }
    return 0;
  }

  /** Collects counts one by one. */
  public static final class Builder {
    private long[] ids = new long[8];
    private long[] values = new long[8];
    private int size;

    public void add(long id, long value) {
      if (size == ids.length) {
        ids = Arrays.copyOf(ids, size * 2);
        values = Arrays.copyOf(values, size * 2);
      }
      ids[size] = id;
      values[size++] = value;
    }

    public OperatorCounts build() {
      return size == 0
          ? NONE
          : new OperatorCounts(Arrays.copyOf(ids, size), Arrays.copyOf(values, size));
    }
  }
}
