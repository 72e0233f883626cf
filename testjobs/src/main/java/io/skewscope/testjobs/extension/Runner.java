package io.skewscope.testjobs.extension;

import static org.apache.spark.sql.functions.expr;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.CollectionAccumulator;

/** Runs queries in a session of its own, on small tables, with thresholds that any skew passes. */
final class Runner {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.skewscope.skew.threshold", "200",
          "spark.skewscope.skew.factor", "1.3",
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          "spark.sql.shuffle.partitions", "6",
          // Each query runs once, on few rows, so compiling it would take longer than running it.
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN");

  private static final String TABLE =
      "CREATE TEMP VIEW %s AS SELECT %s AS k, pmod(xxhash64(id), 97) AS v, string(NULL) AS owner, string(NULL) AS pick FROM range(0, %d, 1, %d)";

  /**
   * What a run gave.
   *
   * @param rows sorted, without their picks
   * @param picksAgree whether each owner has one pick
   * @param countedOnce whether {@code counted} was called once at most for each value
   * @param observed the metrics that the query asked Spark to keep
   */
  record Outcome(List<String> rows, boolean picksAgree, boolean countedOnce, String observed) {}

  private final SparkSession spark;
  private final Path scratch;
  private final CollectionAccumulator<Long> counted;

  Runner(SparkSession root, Path scratch) {
    this.spark = root.newSession();
    this.scratch = scratch;
    this.counted = spark.sparkContext().collectionAccumulator();
    SETTINGS.forEach(spark.conf()::set);
    spark.sql(TABLE.formatted("hot", "if(id % 10 < 8, 7L, id % 13)", 200, 4));
    spark.sql(TABLE.formatted("hot_nulls", "if(id % 10 < 8, NULL, id % 13)", 200, 4));
    spark.sql(TABLE.formatted("two_hot", "if(id % 10 < 8, 3 + id % 2, id % 13)", 200, 3));
    // Every map task has rows of the hot key, so the order of their blocks shows.
    spark.sql(TABLE.formatted("cold", "if(id % 6 = 0, 7L, nullif(id % 11, 9))", 24, 3));
    registerFunctions(counted, scratch.toString());
    spark
        .sql("SELECT k, max(v) AS v FROM cold GROUP BY k")
        .observe("groups", expr("count(*)"))
        .createOrReplaceTempView("observed");
    Dataset<Row> joined = spark.sql("SELECT h.* FROM hot h JOIN cold c ON h.k = c.k");
    joined
        .mapPartitions((MapPartitionsFunction<Row, Row>) Runner::firstOfEachKey, joined.encoder())
        .createOrReplaceTempView("first_in_partition");
  }

  private void registerFunctions(CollectionAccumulator<Long> seen, String folder) {
    UDF1<Long, Long> twice = value -> value == null ? 0 : 2 * value;
    UDF1<Long, Long> noise = value -> ThreadLocalRandom.current().nextLong();
    UDF1<Long, Long> count =
        value -> {
          seen.add(value);
          return value;
        };
    UDF2<String, Long, Long> crash =
        (fuse, value) -> {
          if (TaskContext.getPartitionId() >= 3 && new File(folder, fuse).delete()) {
            Runtime.getRuntime().halt(137);
          }
          return value;
        };
    spark.udf().register("twice", twice, DataTypes.LongType);
    spark.udf().register("noise", noise, DataTypes.LongType);
    spark.udf().register("counted", count, DataTypes.LongType);
    spark.udf().register("crash", crash, DataTypes.LongType);
  }

  private static Iterator<Row> firstOfEachKey(Iterator<Row> rows) {
    Map<Long, Row> least = new HashMap<>();
    rows.forEachRemaining(
        row -> least.merge(row.getLong(0), row, (a, b) -> a.getLong(1) <= b.getLong(1) ? a : b));
    return least.values().iterator();
  }

  Outcome run(Query query, boolean withExtension) {
    query.settings().forEach(spark.conf()::set);
    spark.conf().set("spark.skewscope.extension.enabled", withExtension);
    spark.sparkContext().setJobDescription(query.name() + (withExtension ? "" : " without"));
    counted.reset();
    try {
      query.before().forEach(spark::sql);
      Dataset<Row> rows = consume(spark.sql(query.sql()), query.consumer());
      List<Row> all =
          query.consumer() == Query.Consumer.RDD ? rows.javaRDD().collect() : rows.collectAsList();
      Map<Object, String> picks = new HashMap<>();
      return new Outcome(
          all.stream()
              .map(row -> row.get(0) + " " + row.get(1) + " " + row.get(2))
              .sorted()
              .toList(),
          all.stream()
              .filter(row -> !row.isNullAt(2))
              .allMatch(
                  row -> {
                    String pick = Objects.toString(row.get(3));
                    return picks.computeIfAbsent(row.get(2), first -> pick).equals(pick);
                  }),
          counted.value().stream().distinct().count() == counted.value().size(),
          rows.queryExecution().observedMetrics().toString());
    } finally {
      query.after().forEach(spark::sql);
      query.settings().keySet().forEach(spark.conf()::unset);
      SETTINGS.forEach(spark.conf()::set);
    }
  }

  /** Where a key's rows are promised to be in one place, the key is the owner and picks a place. */
  private Dataset<Row> consume(Dataset<Row> rows, Query.Consumer consumer) {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    String folder = scratch.resolve(name).toString();
    return switch (consumer) {
      case COLLECT, RDD -> rows;
      case FOLDERS -> {
        rows.withColumn("part", expr("v % 2")).write().partitionBy("part").json(folder);
        yield spark.read().schema(rows.schema()).json(folder).drop("part");
      }
      case CHECKPOINT -> placed(rows.localCheckpoint(), "spark_partition_id()");
      case CACHE -> placed(rows.cache(), "spark_partition_id()");
      case FILES -> {
        rows.write().json(folder);
        yield placed(spark.read().schema(rows.schema()).json(folder), "input_file_name()");
      }
      case BUCKETS -> {
        rows.write().format("json").option("path", folder).bucketBy(2, "k").saveAsTable(name);
        yield placed(spark.table(name), "input_file_name()");
      }
    };
  }

  private static Dataset<Row> placed(Dataset<Row> rows, String place) {
    return rows.selectExpr("k", "v", "string(k) AS owner", "string(" + place + ") AS pick");
  }
}
