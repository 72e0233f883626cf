package io.skewscope.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.e2e.Project.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the tests of {@code python/tests} on the package inside the agent's jar. */
class PythonPackageIT {
  @Test
  void passesRuffAndMypy() throws Exception {
    Distribution.ofSpark35();
    Programs.fromTool("The Python checks need Debian", "debian-programs", "python3-mypy");
    Result result = Project.run("", Project.HOME.resolve("src/tools/python-lint"));

    assertThat(result.exitCode()).as(result.output() + result.errors()).isZero();
  }

  @Test
  void onTheNewestPySpark() throws Exception {
    pytest("4", "-m", "not long");
  }

  @Test
  void theLinesOnPySpark35() throws Exception {
    pytest("3.5", "-m", "not long", "test_lines.py", "test_blocks.py");
  }

  @Test
  @Tag("long")
  void theRestOnTheNewestPySpark() throws Exception {
    pytest("4", "-m", "long");
  }

  @Test
  @Tag("long")
  void allOnPySpark35() throws Exception {
    pytest("3.5", "-k", "not git");
  }

  private static void pytest(String pyspark, String... selection) throws Exception {
    Distribution.find();
    Distribution.ofSpark35();
    Programs.fromTool("Put micromamba on PATH", "notebook-python");
    Path tool = Project.HOME.resolve("src/tools/with-pyspark");
    ProcessBuilder pytest =
        Project.command(tool, pyspark, "-m", "pytest", "-q", "-p", "no:cacheprovider")
            .directory(Project.HOME.resolve("python/tests").toFile());
    List<String> words = new ArrayList<>(pytest.command());
    words.add("--basetemp=" + Project.scratch("python"));
    words.addAll(List.of(selection));
    Result result = Project.run(pytest.command(words), "");

    assertThat(result.exitCode()).as(result.output() + result.errors()).isZero();
  }
}
