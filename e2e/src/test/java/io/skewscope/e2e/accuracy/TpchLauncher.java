package io.skewscope.e2e.accuracy;

import io.skewscope.workload.Scenario;
import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Submits the TPC-H-like queries and passes on what the job prints. Arguments: the checkout, a
 * Spark home, a scratch folder, and the queries' names if not all are wanted.
 */
public final class TpchLauncher {
  private TpchLauncher() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    SparkSubmit submit =
        new SparkSubmit(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]))
            .main("workload", "io.skewscope.workload.TpchJob")
            .conf("spark.skewscope.extension.enabled", "false")
            // These only make thousands of tiny tasks cheaper.
            .conf("spark.shuffle.sort.bypassMergeThreshold", "1")
            .conf("spark.buffer.pageSize", "1m")
            .conf("spark.sql.codegen.cache.maxEntries", "1000")
            .conf("spark.driver.defaultJavaOptions", "-XX:TieredStopAtLevel=1");
    List<String> names = List.of(arguments).subList(3, arguments.length);
    Process job =
        submit.start(
            names.isEmpty()
                ? List.copyOf(Scenario.readAll(submit.scenarios().resolve("tpch")).keySet())
                : names);
    job.getInputStream().transferTo(System.out);
    System.exit(job.waitFor());
  }
}
