package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Location;
import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A finding says where in a PySpark pipeline it is, in the job's own names. */
class PlacesIT {
  private static final Path PROGRAM = Distribution.program("pipeline.py");

  private static SparkJob run(SparkSubmit submit, String part) throws Exception {
    submit.conf("spark.sql.files.minPartitionNum", "4");
    try (SparkJob job =
        new SparkJob(
            submit, submit.submission("spark-submit", List.of(PROGRAM.toString(), part)).start())) {
      job.awaitCleanExit();
      assertThat(job.reports().get(0).health().problems()).isEmpty();
      return job;
    }
  }

  private static List<Finding> skewOf(SparkJob job) throws IOException {
    return job.reports().get(0).findings().stream()
        .filter(finding -> finding.kind() == Kind.UNHANDLED_SKEW)
        .sorted(Comparator.comparing(finding -> finding.source().stageId()))
        .toList();
  }

  private static String lineMarked(String mark) throws IOException {
    List<String> lines = Files.readAllLines(PROGRAM);
    return "pipeline.py:"
        + (1
            + IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).endsWith("# " + mark))
                .findFirst()
                .orElseThrow());
  }

  @Test
  void eachStepIsItsOwnFindingWithItsTablesAndItsLine() throws Exception {
    SparkJob job = run(Distribution.find().submit("places"), "steps");
    List<Location> places = skewOf(job).stream().map(Finding::where).toList();

    assertThat(places)
        .extracting(Location::keys)
        .containsExactly(
            List.of("who"),
            List.of("who"),
            List.of("device.id"),
            List.of("device.id"),
            List.of("<lambda>(who)"));
    Location left = places.get(0);
    assertThat(left.leftReads()).singleElement().asString().endsWith("/web");
    assertThat(left.rightReads()).containsExactly("default.people");
    assertThat(left.writes()).endsWith("/web_out");
    assertThat(left.callSite()).endsWith(lineMarked("left"));
    Location full = places.get(1);
    assertThat(full.joinType()).isEqualTo("full_outer");
    assertThat(full.writes()).isEqualTo("default.shop_out");
    assertThat(full.callSite()).endsWith(lineMarked("full"));
    assertThat(places.get(2).callSite()).endsWith(lineMarked("window"));
    assertThat(job.lines("Skewscope: unhandled_skew"))
        .hasSize(5)
        .anyMatch(
            line ->
                line.matches(
                    ".*full outer join of \\S*/shop with default.people, writing default.shop_out, at .*"));

    assertThat(skewOf(job).get(4).alternatives())
        .filteredOn(fix -> !fix.technique().leavesQueryAsItIs())
        .as("a Python function cannot be written as SQL")
        .isNotEmpty()
        .allMatch(fix -> fix.pyspark() == null);
    assertThat(job.lines("listeners:")).containsExactly("listeners: ['QueryListener']");
  }

  @Tag("long")
  @Test
  void aMergeIsNotToldToRewriteAJoin() throws Exception {
    Path jars = Programs.fromTool("Put mvn on PATH", "maven-jars", "delta");
    SparkSubmit submit =
        Distribution.find()
            .submit("merge")
            .conf(
                "spark.driver.extraClassPath",
                Distribution.find().home() + "/jars/*:" + jars + "/*")
            .conf("spark.databricks.delta.snapshotPartitions", "2")
            .conf("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .conf(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog");
    List<Fix> fixes =
        skewOf(run(submit, "merge")).stream()
            .flatMap(
                finding -> Stream.concat(Stream.of(finding.fix()), finding.alternatives().stream()))
            .toList();

    assertThat(fixes)
        .extracting(Fix::technique)
        .isSubsetOf(Fix.Technique.EXTENSION, Fix.Technique.SETTINGS, Fix.Technique.MANUAL);
    assertThat(fixes).anyMatch(fix -> fix.summary().contains("MERGE"));
  }
}
