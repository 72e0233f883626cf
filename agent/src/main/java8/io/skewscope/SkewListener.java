package io.skewscope;

import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.slf4j.LoggerFactory;

/**
 * The class to name in {@code spark.extraListeners}.
 *
 * <p>A listener that cannot load stops the application from starting, and an {@link Error} from a
 * callback stops its SparkContext. So this class loads on any Java and Spark, reaches the agent
 * only by reflection, and lets nothing escape.
 */
public final class SkewListener extends SparkFirehoseListener {
  private static final String AGENT = "io.skewscope.agent.Agent";

  private final Consumer<SparkListenerEvent> agent;

  public SkewListener(SparkConf conf) {
    agent = attach(conf);
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    try {
      agent.accept(event);
    } catch (Throwable unreportable) {
      // The agent reports its own faults. This is one in the reporting, such as a full heap.
    }
  }

  /** Why the agent cannot run in this JVM; empty if it can. The Python package asks this too. */
  public static String obstacle() {
    try {
      String version = org.apache.spark.package$.MODULE$.SPARK_VERSION();
      if (version.matches("([12]\\.|3\\.[0-4]\\.).*")) {
        return "it needs Spark 3.5 or later, and this is Spark " + version;
      }
      Class.forName(AGENT);
      return "";
    } catch (UnsupportedClassVersionError e) {
      return "it needs Java 17 or later, and this is Java " + System.getProperty("java.version");
    } catch (Throwable e) {
      return couldNotStart(e);
    }
  }

  private static String couldNotStart(Throwable e) {
    return "it could not start: " + (e instanceof InvocationTargetException ? e.getCause() : e);
  }

  @SuppressWarnings("unchecked")
  private static Consumer<SparkListenerEvent> attach(SparkConf conf) {
    String why = obstacle();
    try {
      if (why.isEmpty()) {
        return (Consumer<SparkListenerEvent>)
            Class.forName(AGENT).getMethod("attach", SparkConf.class).invoke(null, conf);
      }
    } catch (Throwable e) {
      why = couldNotStart(e);
    }
    try {
      LoggerFactory.getLogger(SkewListener.class)
          .warn("Skewscope is off: {}. The job runs on without it.", why);
    } catch (Throwable noLogging) {
      // Silence is better than a job that does not start.
    }
    return event -> {};
  }
}
