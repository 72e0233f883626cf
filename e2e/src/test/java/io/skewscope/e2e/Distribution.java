package io.skewscope.e2e;

import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.nio.file.Path;

/** PySpark's package, which is a whole Spark with its scripts, shells and servers. */
record Distribution(Path python, Path home) {
  static Distribution find() throws IOException, InterruptedException {
    Path python =
        Programs.fromTool(
            "Install PySpark (pip install 'pyspark[connect]'), or put micromamba on PATH",
            "pyspark-python");
    return new Distribution(
        python,
        Path.of(
            Project.run("", python, "-c", "import pyspark; print(pyspark.__path__[0])")
                .output()
                .strip()));
  }

  static Path program(String name) {
    return Project.HOME.resolve("e2e/src/test/python").resolve(name);
  }

  SparkSubmit submit(String name) throws IOException {
    return PuppetJob.scaledDown(new SparkSubmit(Project.HOME, home, Project.scratch(name)))
        .conf("spark.pyspark.python", python.toString());
  }
}
