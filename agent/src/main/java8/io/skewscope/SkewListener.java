package io.skewscope;

import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;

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

  /** Why the agent cannot run in this JVM; empty if it can. The Python package asks this. */
  public static String obstacle() {
    return Entrance.obstacleTo(AGENT);
  }

  @SuppressWarnings("unchecked")
  private static Consumer<SparkListenerEvent> attach(SparkConf conf) {
    Object agent = Entrance.call("Skewscope", AGENT, "attach", SparkConf.class, conf);
    return agent == null ? event -> {} : (Consumer<SparkListenerEvent>) agent;
  }
}
