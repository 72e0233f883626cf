package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.e2e.ManualPage.Example;
import io.skewscope.e2e.Project.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs the commands of the README and the guides as they are written. */
class ManualIT {
  private static final ManualPage README = new ManualPage(Project.HOME.resolve("README.md"));

  /** One takes minutes, one would start this test again, and PythonPackageIT runs the others. */
  private static final Set<String> NOT_RUN =
      Set.of("./skewscope demo", "./skewscope test", "pip install .", "python -m skewscope job.py");

  private static final String SPARK_SUBMIT = "spark-submit ";

  /** Looks like the checkout, so that what the commands write does not land in the real one. */
  private Path folder;

  @BeforeEach
  void makeWhatTheCommandsName() throws IOException {
    folder = Project.scratch("manual");
    for (String name : List.of("skewscope", "src", "agent")) {
      Files.createSymbolicLink(folder.resolve(name), Project.HOME.resolve(name));
    }
    for (String log : List.of("EVENT_LOG", "BEFORE", "AFTER", "LOG_FOLDER/app")) {
      Files.createDirectories(folder.resolve(log).getParent());
      Files.copy(Project.SAMPLE, folder.resolve(log));
    }
  }

  /** The pages share the folder, so the last guide reviews the reports that another has stored. */
  @TestFactory
  Stream<DynamicTest> commandsThatNeedNoSpark() throws IOException {
    List<ManualPage> guides =
        ManualPage.all().stream().filter(page -> page.name().startsWith("docs/guides/")).toList();
    assertThat(guides).isNotEmpty();
    return Stream.concat(Stream.of(README), guides.stream())
        .map(page -> DynamicTest.dynamicTest(page.name(), () -> check(page)));
  }

  private void check(ManualPage page) throws IOException, InterruptedException {
    assertThat(page.examples()).isNotEmpty();
    for (Example example : page.examples()) {
      StringBuilder printed = new StringBuilder();
      for (String command : example.commands()) {
        if (!NOT_RUN.contains(command) && !command.startsWith(SPARK_SUBMIT)) {
          Result result = Project.run(shell(command), "");
          // The sample has a warning.
          assertThat(result.exitCode())
              .as("the exit code of %s%n%s", command, result.errors())
              .isEqualTo(command.contains("--fail-on") ? 1 : 0);
          // A path in the checkout differs from one machine to the next.
          printed.append(result.output().replace(Project.HOME.toRealPath() + "/", ""));
        }
      }
      if (example.output() == null) {
        continue;
      }
      String excerpt = example.excerptOf(printed.toString());
      if (Boolean.getBoolean("approve")) {
        page.replaceOutput(example, excerpt);
      } else {
        assertThat(example.output())
            .as(
                "what %s shows for %s; to renew it, add -Dapprove=true",
                page.name(), example.commands())
            .isEqualTo(excerpt);
      }
    }
  }

  @Test
  void theReadmesSparkSubmitAttachesTheAgent() throws Exception {
    List<String> submissions = new ArrayList<>();
    README.examples().forEach(example -> submissions.addAll(example.commands()));
    submissions.removeIf(command -> !command.startsWith(SPARK_SUBMIT));
    assertThat(submissions).hasSize(1);
    Files.writeString(
        folder.resolve("job.py"),
        """
        from pyspark.sql import SparkSession

        SparkSession.builder.appName("first-job").getOrCreate().range(10).count()
        """);

    Distribution spark = Distribution.find();
    ProcessBuilder submit = shell(submissions.get(0));
    Map<String, String> environment = submit.environment();
    environment.put(
        "PATH", spark.home().resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    environment.put("SPARK_HOME", spark.home().toString());
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("PYSPARK_PYTHON", spark.python().toString());
    Result result = Project.run(submit, "");

    assertThat(result.exitCode()).as(result.errors()).isZero();
    assertThat(result.output() + result.errors())
        .contains("Skewscope is watching pipeline first-job", "summary: first-job succeeded");
  }

  private ProcessBuilder shell(String command) {
    ProcessBuilder shell = Project.command("bash", "-c", command).directory(folder.toFile());
    shell.environment().keySet().removeIf(name -> name.matches("(SPARK|HADOOP|SKEWSCOPE)_.*"));
    return shell;
  }
}
