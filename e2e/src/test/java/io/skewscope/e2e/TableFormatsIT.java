package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.workload.SparkSubmit;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Slow writes to Delta and Iceberg get advice in their own terms, which cures them. */
@Tag("long")
class TableFormatsIT {
  private static Map<String, JsonNode> run(String format, Map<String, String> settings)
      throws Exception {
    Path jars = Programs.fromTool("Put mvn on PATH", "maven-jars", format);
    SparkSubmit submit =
        Distribution.find()
            .submit(format)
            .conf(
                "spark.driver.extraClassPath",
                "%s/jars/*:%s/*:%s/workload/target/classes"
                    .formatted(Distribution.find().home(), jars, Project.HOME))
            .conf("spark.skewscope.skew.threshold", "256k")
            .conf("spark.skewscope.straggler.minDelay", "3s")
            .conf("spark.sql.files.minPartitionNum", "8");
    settings.forEach(submit::conf);
    submit.conf(
        "spark.sql.extensions",
        settings.get("spark.sql.extensions") + ",io.skewscope.SkewExtension");
    List<String> program = List.of(Distribution.program("table_formats.py").toString(), format);
    try (SparkJob job = new SparkJob(submit, submit.submission("spark-submit", program).start())) {
      job.awaitCleanExit();
      assertThat(job.reports().get(0).health().problems()).isEmpty();
      Map<String, JsonNode> cases = new HashMap<>();
      for (String line : job.lines("@{")) {
        System.out.println(line);
        JsonNode one = Project.JSON.readTree(line.substring(line.indexOf('{')));
        cases.put(one.path("case").asText(), one);
      }
      for (String write : List.of("insert", "partitioned insert", "merge")) {
        JsonNode one = cases.get(write + " with the extension");
        assertThat(one.path("same").asBoolean()).as("%s", one).isTrue();
      }
      assertThat(cases.get("insert with the extension").path("cured").asBoolean()).isTrue();
      return cases;
    }
  }

  private static void assertFinds(JsonNode one, String finding, String advice) {
    assertThat(Project.items(one.path("before")).map(JsonNode::asText))
        .as("%s", one)
        .contains(finding);
    assertThat(one.path("advice").asText()).contains(advice);
  }

  private static void assertCures(JsonNode one, String finding, String advice) {
    assertFinds(one, finding, advice);
    assertThat(one.path("same").asBoolean()).as("%s", one).isTrue();
    assertThat(Project.items(one.path("after")).map(JsonNode::asText))
        .as("%s", one)
        .noneMatch(left -> left.equals(finding) || left.startsWith("unhandled_skew"));
  }

  @Test
  void delta() throws Exception {
    Map<String, JsonNode> cases =
        run(
            "delta",
            Map.of(
                "spark.databricks.delta.snapshotPartitions", "2",
                "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
                "spark.sql.catalog.spark_catalog",
                    "org.apache.spark.sql.delta.catalog.DeltaCatalog"));

    assertCures(
        cases.get("merge into partitions"),
        "unhandled_skew/user_repartition",
        "merge.repartitionBeforeWrite");
    assertThat(cases.get("merge into partitions").path("why").asText())
        .contains("Delta's MERGE makes this repartition itself");
    assertCures(
        cases.get("merge by a hot key"),
        "unhandled_skew/below_threshold",
        "skewedPartitionThresholdInBytes");
    assertCures(cases.get("small files"), "file_layout/small_files_read", "OPTIMIZE");
    assertFinds(cases.get("update of one file"), "too_few_tasks/unsplittable_input", "OPTIMIZE");
    for (String healthy : List.of("partitioned write", "clustered write")) {
      assertThat(Project.items(cases.get(healthy).path("before")).map(JsonNode::asText))
          .noneMatch(found -> found.startsWith("unhandled_skew"));
    }
  }

  @Test
  void iceberg() throws Exception {
    Map<String, JsonNode> cases =
        run(
            "iceberg",
            Map.of(
                "spark.sql.extensions",
                    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.lake.type", "hadoop",
                "spark.sql.catalog.lake.warehouse", Project.scratch("lake").toString()));

    for (String write : List.of("partitioned write", "clustered write", "merge into partitions")) {
      assertCures(
          cases.get(write),
          "unhandled_skew/below_threshold",
          "spark.sql.iceberg.advisory-partition-size");
    }
    assertCures(cases.get("small files"), "file_layout/small_files_read", "rewrite_data_files");
    assertCures(
        cases.get("partitioned join"), "straggler/hot_bucket", "v2.bucketing.enabled=false");
    assertFinds(
        cases.get("update of one file"),
        "too_few_tasks/unsplittable_input",
        "read.split.target-size");
  }
}
