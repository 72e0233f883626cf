package io.skewscope.testjobs.extension;

import io.skewscope.workload.Scenario;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Runs the queries of {@code src/scenarios/extension} under several builds of the extension, and
 * prints for each whether the rows were right and what the extension did.
 *
 * <p>Arguments: the scenarios' folder, a scratch folder, then {@code JAR=REGEX} for each build and
 * the queries to run under it.
 */
public final class TrapsJob {
  private static Function<SparkSessionExtensions, Object> build = extensions -> BoxedUnit.UNIT;

  private TrapsJob() {}

  /** Stands in {@code spark.sql.extensions} for the build under test. */
  public static final class Extension extends AbstractFunction1<SparkSessionExtensions, Object> {
    @Override
    public Object apply(SparkSessionExtensions extensions) {
      return build.apply(extensions);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, Scenario> traps = Scenario.readAll(Path.of(arguments[0], "extension"));
    Path scratch = Files.createDirectories(Path.of(arguments[1], "output"));
    SparkSession first = SparkSession.builder().getOrCreate();
    Notices notices = new Notices(first.sparkContext());
    for (String argument : List.of(arguments).subList(2, arguments.length)) {
      Path jar = Path.of(argument.substring(0, argument.lastIndexOf('=')));
      Runner runner = new Runner(sessionWith(jar), scratch);
      for (Scenario trap : traps.values()) {
        if (trap.name().matches(argument.substring(argument.lastIndexOf('=') + 1))) {
          Query query = queryOf(trap);
          Runner.Outcome without = runner.run(query, false);
          String rows = verdict(runner, query, without);
          Set<String> did = notices.take(query.name());
          System.out.printf(
              "@trap %s %s %s %s%n", jar.getFileName(), trap.name(), rows, String.join(",", did));
        }
      }
    }
    first.stop();
  }

  private static String verdict(Runner runner, Query query, Runner.Outcome without) {
    if (without.rows().isEmpty() || !without.picksAgree() || !without.countedOnce()) {
      return "unsound";
    }
    try {
      return runner.run(query, true).equals(without) ? "right" : "wrong";
    } catch (Exception failure) {
      System.out.println(failure);
      return "wrong";
    }
  }

  @SuppressWarnings("unchecked") // As Spark takes it.
  private static SparkSession sessionWith(Path jar) throws Exception {
    ClassLoader loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, SparkSession.class.getClassLoader());
    Object extension =
        loader.loadClass("io.skewscope.SkewExtension").getConstructor().newInstance();
    build = ((Function1<SparkSessionExtensions, Object>) extension)::apply;
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    return SparkSession.builder().getOrCreate();
  }

  private static Query queryOf(Scenario trap) {
    Map<String, String> settings = new HashMap<>();
    trap.list("set").forEach(pair -> settings.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
    String consumer = trap.header("into").isEmpty() ? "collect" : trap.header("into");
    return new Query(
        trap.name(),
        settings,
        List.of(),
        trap.statements().get(0),
        Query.Consumer.valueOf(consumer.toUpperCase(Locale.ROOT)),
        List.of("CLEAR CACHE"));
  }
}
