package io.skewscope.agent.python;

import io.skewscope.agent.Agent;
import io.skewscope.agent.exit.PythonExit;
import io.skewscope.agent.spark.PythonLines;
import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.event.Event.DriverExited;
import io.skewscope.core.report.Excerpt;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** All that the Python package calls, through Py4J. There is one for a Python process. */
public final class PythonBridge {
  private static final String LISTENERS = "spark.extraListeners";

  private final Set<PythonBlock> blocks = ConcurrentHashMap.newKeySet();
  private final PythonExit exit = new PythonExit();
  private volatile boolean tellsExit;
  private volatile boolean interactive;
  private volatile @Nullable Agent latest;

  /**
   * Begins to serve every agent of this JVM.
   *
   * @param tellsExit whether Python will call {@link #exited}
   * @param interactive whether someone may ask for hot keys later
   */
  public void serve(boolean tellsExit, boolean interactive) {
    this.tellsExit = tellsExit;
    this.interactive = interactive;
    Agent.observe(this::adopt);
  }

  private void adopt(Agent agent) {
    latest = agent;
    if (tellsExit) {
      agent.follow(exit);
    }
    if (interactive) {
      agent.keepHotShuffles();
    }
    blocks.removeIf(PythonBlock::isOver);
    blocks.forEach(block -> block.include(agent));
  }

  /** Adds the listener, and any of these extensions, to those of a context that is to start. */
  public void attach(SparkConf conf, String extensions) {
    add(conf, LISTENERS, "io.skewscope.SkewListener");
    ExtensionSettings.read(Map.of(ExtensionSettings.KEY, extensions))
        .named()
        .forEach(name -> add(conf, ExtensionSettings.KEY, name));
  }

  private static void add(SparkConf conf, String list, String name) {
    String others = conf.get(list, "");
    if (Stream.of(others.split(",")).map(String::strip).noneMatch(name::equals)) {
      conf.set(list, others.isBlank() ? name : others + "," + name);
    }
  }

  public boolean isAttached() {
    Agent agent = latest;
    return agent != null && agent.isRunning();
  }

  public void attachLate(SparkContext running) {
    Agent.attachLate(running);
  }

  /**
   * Takes the call that this thread is about to make, if any, and the Datasets made since the last
   * message. Py4J would need a round trip for each item of a list.
   *
   * @param madeAt a line for each Dataset that is not null
   */
  public void tellLines(
      @Nullable String call,
      @Nullable String line,
      String madeAt,
      @Nullable Object first,
      @Nullable Object second,
      @Nullable Object third,
      @Nullable Object fourth,
      @Nullable Object fifth,
      @Nullable Object sixth) {
    if (call != null) {
      PythonLines.nameJobs(call, line);
    }
    Iterator<String> lines = madeAt.lines().iterator();
    Stream.of(first, second, third, fourth, fifth, sixth)
        .filter(Objects::nonNull)
        .forEach(dataset -> PythonLines.mark(dataset, lines.next()));
  }

  /** Waits until the outcome has been stored and pushed. Returns a line to print, or nothing. */
  public String exited(@Nullable Integer code, @Nullable String signal, @Nullable String error) {
    DriverExited how = new DriverExited(code, signal, error);
    exit.tell(how);
    Agent agent = latest;
    return agent == null ? "" : agent.pythonExited(how);
  }

  /** The whole of the latest application so far; null if none has had an agent. */
  public @Nullable PythonReport report() {
    Agent agent = latest;
    return agent == null
        ? null
        : new PythonReport().plus(agent, agent.ask(engine -> Excerpt.of(engine.snapshot())));
  }

  public PythonBlock begin() {
    PythonBlock block = new PythonBlock();
    Agent agent = latest;
    if (agent != null && agent.isRunning()) {
      // Whatever came before must not count as the block's.
      agent.ask(engine -> true);
      block.include(agent);
    }
    blocks.removeIf(PythonBlock::isOver);
    blocks.add(block);
    return block;
  }
}
