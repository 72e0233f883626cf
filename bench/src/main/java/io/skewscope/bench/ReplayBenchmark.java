package io.skewscope.bench;

import io.skewscope.bench.SeedJob.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times {@code skewscope report} beside Spark's own replay, as whole processes and in turns.
 *
 * <p>Arguments: the checkout, a Spark home, then the names of cases or the paths of logs; none
 * means all cases.
 */
public final class ReplayBenchmark {
  /**
   * A log, and how it is read.
   *
   * @param stretch at 100, tasks last long enough for Skewscope to read all their accumulables
   * @param extension names the codec
   * @param runs how often each side reads it
   */
  private record Case(
      String name,
      Shape shape,
      int rounds,
      int stretch,
      String extension,
      String format,
      int runs) {}

  private static final List<Case> CASES =
      List.of(
          new Case("small", Shape.SMALL, 1, 1, "", "text", 5),
          new Case("tasks", Shape.TASKS, 50, 1, "", "text", 5),
          new Case("long-tasks", Shape.TASKS, 50, 100, "", "text", 5),
          new Case("json", Shape.TASKS, 50, 1, "", "json", 3),
          new Case("html", Shape.TASKS, 50, 1, "", "html", 3),
          new Case("zstd", Shape.TASKS, 50, 1, ".zstd", "text", 3),
          new Case("lz4", Shape.TASKS, 50, 1, ".lz4", "text", 3),
          new Case("plans", Shape.PLANS, 100, 1, "", "text", 3),
          new Case("varied", Shape.VARIED, 150, 1, "", "text", 3),
          new Case("tenfold", Shape.TASKS, 500, 1, "", "text", 3));

  private final Path home;
  private final Path sparkHome;
  private final Path scratch;
  private final String jar;

  ReplayBenchmark(Path home, Path sparkHome) throws IOException {
    this.home = home;
    this.sparkHome = sparkHome;
    this.scratch = Files.createDirectories(home.resolve("bench/target/logs"));
    this.jar = home.resolve("bench/target/skewscope-bench.jar").toString();
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> asked = List.of(arguments).subList(2, arguments.length);
    List<String> names = CASES.stream().map(Case::name).toList();
    List<Path> logs = asked.stream().filter(one -> !names.contains(one)).map(Path::of).toList();
    if (!logs.stream().allMatch(Files::isRegularFile)) {
      System.err.println(
          "Usage: skewscope bench [agent | commands | executors | fleet | forecast | history | CASE... | LOG...]. The cases: "
              + String.join(" ", names));
      System.exit(2);
    }
    ReplayBenchmark benchmark = new ReplayBenchmark(Path.of(arguments[0]), Path.of(arguments[1]));
    System.out.println(
        "| Case | Log | Tasks | Skewscope: wall, CPU, memory | Spark: wall, CPU, memory"
            + " | Faster by | Share of memory |\n|---|--:|--:|--:|--:|--:|--:|");
    for (Case each : CASES) {
      if (asked.isEmpty() || asked.contains(each.name())) {
        benchmark.measure(each.name(), benchmark.logOf(each), each.format(), each.runs());
      }
    }
    for (Path log : logs) {
      benchmark.measure(log.getFileName().toString(), log.toAbsolutePath(), "text", 5);
    }
  }

  private void measure(String name, Path log, String format, int runs)
      throws IOException, InterruptedException {
    String launcher = home.resolve("skewscope").toString();
    // Also warms the page cache and the class-data archive.
    String summary = run(List.of(launcher, "report", log.toString())).output();
    List<Usage> ours = new ArrayList<>();
    List<Usage> theirs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      ours.add(run(List.of(launcher, "report", "--format", format, log.toString())));
      theirs.add(run(withSpark(SparkReplay.class, log)));
    }
    Usage skewscope = Usage.median(ours);
    Usage spark = Usage.median(theirs);
    String tasks = spark.output().strip();
    if (!summary.contains(", " + tasks + ",") || summary.contains("Note:")) {
      throw new IllegalStateException("Spark read " + tasks + ", but Skewscope says: " + summary);
    }
    System.out.printf(
        Locale.ROOT,
        "| `%s` | %,.1f MB | %s | %s | %s | %.1f× | %.0f%% |%n",
        name,
        Files.size(log) / 1e6,
        tasks.replace(" tasks", ""),
        cell(skewscope),
        cell(spark),
        spark.seconds() / skewscope.seconds(),
        100 * skewscope.megabytes() / spark.megabytes());
  }

  private static String cell(Usage usage) {
    return String.format(
        Locale.ROOT,
        "%.2f s, %.2f s, %,.0f MB",
        usage.seconds(),
        usage.cpuSeconds(),
        usage.megabytes());
  }

  /** The log of the case with this name, made if need be. */
  Path logOf(String name) throws IOException, InterruptedException {
    return logOf(CASES.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow());
  }

  private Path logOf(Case each) throws IOException, InterruptedException {
    Path plain = scratch.resolve(each.shape() + "-" + each.rounds() + "-" + each.stretch());
    if (!Files.exists(plain)) {
      Path unfinished = scratch.resolve("unfinished");
      new RepeatedLog(seedOf(each.shape())).write(unfinished, each.rounds(), each.stretch());
      Files.move(unfinished, plain, StandardCopyOption.ATOMIC_MOVE);
    }
    Path log = Path.of(plain + each.extension());
    if (!Files.exists(log)) {
      run(withSpark(Compress.class, plain, log));
    }
    return log;
  }

  private Path seedOf(Shape shape) throws IOException, InterruptedException {
    Path seed = scratch.resolve(shape + "-seed");
    if (!Files.exists(seed)) {
      Path folder = Files.createTempDirectory(scratch, "events-");
      run(
          List.of(
              sparkHome.resolve("bin/spark-submit").toString(),
              "--master=local[2]",
              "--conf=spark.ui.enabled=false",
              "--conf=spark.eventLog.enabled=true",
              "--conf=spark.eventLog.compress=false",
              "--conf=spark.eventLog.rolling.enabled=false",
              "--conf=spark.eventLog.dir=" + folder.toUri(),
              "--class=" + SeedJob.class.getName(),
              jar,
              shape.name(),
              scratch.resolve("orders").toString()));
      try (Stream<Path> files = Files.list(folder)) {
        Files.move(
            files.filter(file -> !file.toString().endsWith(".crc")).findAny().orElseThrow(), seed);
      }
    }
    return seed;
  }

  /** With the JVM's default heap and collector. */
  private List<String> withSpark(Class<?> main, Path... files) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-cp",
                jar + ":" + sparkHome.resolve("jars/*"),
                main.getName()));
    Stream.of(files).forEach(file -> command.add(file.toString()));
    return command;
  }

  private Usage run(List<String> command) throws IOException, InterruptedException {
    return Usage.of(command, scratch);
  }
}
