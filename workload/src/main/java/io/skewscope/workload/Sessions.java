package io.skewscope.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Gives each run a fresh session with its tables, on a SparkContext that has the settings it needs.
 */
final class Sessions implements AutoCloseable {
  private final Path scratch;
  private final Scenario defaults;
  private final Map<String, Scenario> tables;
  private @Nullable SparkSession root;
  private Map<String, String> startUpSettings = Map.of();
  private int contexts;

  Sessions(Path folder, Path scratch) throws IOException {
    this.scratch = scratch;
    this.defaults = Scenario.read(folder.resolve("common/defaults.sql"));
    this.tables = Scenario.readAll(folder.resolve("tables"));
  }

  /** A session in which all but the scenario's last statement have run, and then these settings. */
  Session open(Scenario scenario, Map<String, String> settings) {
    Map<String, String> atStartUp = new HashMap<>(settings);
    atStartUp
        .keySet()
        .removeIf(key -> key.startsWith("spark.sql.") && !key.equals("spark.sql.extensions"));
    if (scenario.header("needs").equals("extension")) {
      atStartUp.put("spark.sql.extensions", "io.skewscope.SkewExtension");
    }
    SparkSession spark = context(atStartUp).newSession();
    Functions.register(spark);
    Session session = new Session(spark, scenario, scratch);
    spark.catalog().clearCache();
    session.execute("DROP TABLE IF EXISTS input_parquet");
    String sql = String.join("\n", scenario.statements()) + scenario.header("then");
    tables.forEach(
        (name, table) -> {
          if (Pattern.compile("\\b" + name + "\\b").matcher(sql).find()
              && !spark.catalog().tableExists(name)) {
            table.statements().forEach(new Session(spark.newSession(), table, scratch)::execute);
          }
        });
    if (!scenario.header("scale").equals("factory")) {
      defaults.statements().forEach(session::execute);
    }
    scenario.statements().subList(0, scenario.statements().size() - 1).forEach(session::execute);
    settings.forEach(
        (key, value) -> {
          if (!atStartUp.containsKey(key)) {
            spark.conf().set(key, value);
          }
        });
    return session;
  }

  private SparkSession context(Map<String, String> settings) {
    if (root == null || !settings.equals(startUpSettings)) {
      close();
      SparkConf conf =
          new SparkConf()
              .set(
                  "spark.sql.warehouse.dir",
                  scratch.resolve("warehouse-" + contexts++).toUri().toString());
      settings.forEach(conf::set);
      root = SparkSession.builder().config(conf).getOrCreate();
      startUpSettings = settings;
    }
    return root;
  }

  @Override
  public void close() {
    if (root != null) {
      root.stop();
      root = null;
    }
  }
}
