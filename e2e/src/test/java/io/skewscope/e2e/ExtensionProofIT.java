package io.skewscope.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.testjobs.extension.GeneratedQueriesJob;
import io.skewscope.testjobs.extension.TrapsJob;
import io.skewscope.workload.Scenario;
import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** The extension never changes a row. It runs on separate executors, which do not have its jar. */
class ExtensionProofIT {
  /** {@code -Dqueries.seed=N} draws other queries, and {@code -Dqueries=N} more of them. */
  private static final int SEED = Integer.getInteger("queries.seed", 0);

  /** One line of {@link TrapsJob}. */
  private record Result(String rows, Set<String> did) {
    boolean isAsExpectedOf(Scenario trap) {
      String does = trap.header("does");
      boolean acted = did.contains("split") || did.contains("ranges");
      return rows.equals("right")
          && acted == does.matches("split|ranges")
          && (does.equals("nothing") || did.contains(does));
    }
  }

  private static SparkSubmit submit(Spark spark, Class<?> job) throws Exception {
    return spark
        .submit("extension")
        .main("testjobs", job.getName())
        .onCluster()
        .conf("spark.jars", "")
        .conf("spark.extraListeners", "")
        // With so few rows, most of the time would go into buffers and into the text of plans.
        .conf("spark.shuffle.compress", "false")
        .conf("spark.buffer.pageSize", "128k")
        .conf("spark.sql.ui.explainMode", "simple")
        .conf("spark.sql.maxPlanStringLength", "100");
  }

  @Test
  void generatedQueriesOnTheNewestSpark() throws Exception {
    compareGenerated(Spark.NEWEST, SEED, Integer.getInteger("queries", 40));
  }

  @Tag("long")
  @Test
  void generatedQueriesOnSpark35() throws Exception {
    compareGenerated(Spark.OLDEST, SEED + 100_000, Integer.getInteger("queries", 150));
  }

  private static void compareGenerated(Spark spark, int seed, int queries) throws Exception {
    SparkSubmit submit =
        submit(spark, GeneratedQueriesJob.class)
            .conf("spark.driver.extraClassPath", Project.AGENT_JAR.toString())
            .conf("spark.sql.extensions", "io.skewscope.SkewExtension")
            .conf("spark.task.maxFailures", "8")
            .conf("spark.stage.maxConsecutiveAttempts", "20")
            .conf("spark.deploy.maxExecutorRetries", "-1");
    try (SparkJob job = new SparkJob(submit, List.of("" + seed, "" + queries, "50"))) {
      assertThat(job.awaitExit(Duration.ofMinutes(10).plusSeconds(2L * queries))).isZero();
      String line = job.lines("@tally").get(0);
      System.out.println(spark + " " + line);
      JsonNode tally = Project.JSON.readTree(line.substring(line.indexOf('{')));

      assertThat(job.lines("@wrong")).isEmpty();
      assertThat(job.lines("extension failed")).isEmpty();
      assertThat(job.lines("@failed")).isEmpty();
      assertThat(tally.path("split").asInt()).isGreaterThan(queries / 8);
      assertThat(tally.path("acted").asInt()).isGreaterThan(queries / 2);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"OLDEST", "V4_1"})
  void eachTrapIsSeen(Spark spark) throws Exception {
    List<Scenario> traps =
        traps().stream()
            .filter(trap -> trap.header("since").compareTo(spark.toString()) < 0)
            .toList();
    String names = traps.stream().map(Scenario::name).collect(joining("|"));
    assertAllAreSeen(run(spark, List.of(Project.AGENT_JAR + "=" + names)), traps);
  }

  /** A build in which one condition always lets the stage pass must fall into its trap. */
  @Tag("long")
  @Test
  void eachTrapIsSeenAndOnlyByItsCondition() throws Exception {
    List<Scenario> guarded =
        traps().stream().filter(trap -> !trap.header("guards").isEmpty()).toList();
    Path folder = Project.scratch("without-conditions");
    List<String> builds = new ArrayList<>(List.of(Project.AGENT_JAR + "=.*"));
    for (Scenario trap : guarded) {
      Path jar = without(trap.header("guards"), folder.resolve(trap.name() + ".jar"));
      builds.add(jar + "=" + trap.name());
    }
    SparkJob job = run(Spark.NEWEST, builds);

    assertAllAreSeen(job, traps());
    for (Scenario trap : guarded) {
      Result result = resultOf(job, trap.name() + ".jar", trap);
      System.out.println("Without " + trap.header("guards") + ": " + result);
    }
    assertThat(guarded)
        .as("those that pass without their condition")
        .filteredOn(trap -> resultOf(job, trap.name() + ".jar", trap).isAsExpectedOf(trap))
        .isEmpty();
  }

  private static void assertAllAreSeen(SparkJob job, Collection<Scenario> traps) {
    assertThat(job.lines("extension failed")).isEmpty();
    for (Scenario trap : traps) {
      assertThat(resultOf(job, Project.AGENT_JAR.getFileName().toString(), trap))
          .as(trap.name())
          .matches(result -> result.isAsExpectedOf(trap), trap.header("does"));
    }
  }

  private static Collection<Scenario> traps() throws IOException {
    return Scenario.readAll(Project.HOME.resolve("src/scenarios/extension")).values();
  }

  private static SparkJob run(Spark spark, List<String> builds) throws Exception {
    return SparkJob.finished(
        submit(spark, TrapsJob.class)
            .quickToStart()
            .conf("spark.sql.extensions", TrapsJob.class.getName() + "$Extension"),
        builds);
  }

  private static Result resultOf(SparkJob job, String jar, Scenario trap) {
    String[] words = job.lines("@trap " + jar + " " + trap.name() + " ").get(0).split(" ", -1);
    return new Result(words[3], Set.of(words[4].split(",")));
  }

  /** The method gives false or, after a "!", true. */
  private static Path without(String condition, Path jar) throws IOException {
    String[] classAndMethod = condition.replace("!", "").split("\\.", 2);
    return AlteredAgent.write(
        jar,
        Pattern.compile(".*/(extension|recut)/" + classAndMethod[0] + "\\.class"),
        (method, code) -> {
          if (method.startsWith(classAndMethod[1] + "(")) {
            code.visitInsn(condition.startsWith("!") ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
            code.visitInsn(Opcodes.IRETURN);
            // The verifier wants a frame for the code that no longer runs.
            code.visitLabel(new Label());
            code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            code.visitInsn(Opcodes.NOP);
          }
        });
  }
}
