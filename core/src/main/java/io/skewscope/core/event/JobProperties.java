package io.skewscope.core.event;

import io.skewscope.core.config.AqeSettings;

/** The local properties of a job that the engine reads. */
public final class JobProperties {
  public static final String DESCRIPTION = "spark.job.description";
  public static final String CALL_SITE = "callSite.short";
  public static final String EXECUTION_ID = "spark.sql.execution.id";
  public static final String ROOT_EXECUTION_ID = "spark.sql.execution.root.id";
  public static final String STREAMING_QUERY_ID = "sql.streaming.queryId";

  private JobProperties() {}

  public static boolean matters(String key) {
    return key.startsWith("spark.sql.adaptive.")
        || key.startsWith("spark.skewscope.")
        || key.startsWith("spark.sql.redaction.")
        || key.equals(AqeSettings.COMBINE_AGGREGATES)
        || key.startsWith("spark.sql.files.maxPartition")
        || key.equals("spark.sql.shuffle.partitions")
        || key.equals("spark.sql.extensions")
        || key.endsWith(".bucketing.enabled")
        || key.startsWith("spark.sql.iceberg.advisory")
        || key.startsWith("spark.databricks.adaptive.")
        || key.startsWith("spark.databricks.delta.merge.")
        || key.equals(EXECUTION_ID)
        || key.equals(ROOT_EXECUTION_ID)
        || key.equals(DESCRIPTION)
        || key.equals(CALL_SITE)
        || key.equals(STREAMING_QUERY_ID);
  }
}
