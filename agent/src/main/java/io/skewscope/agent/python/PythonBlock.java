package io.skewscope.agent.python;

import io.skewscope.agent.Agent;
import io.skewscope.core.engine.Block;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A block of Python code, which may start and stop SparkContexts of its own. */
public final class PythonBlock {
  private final Map<Agent, Block> parts = new LinkedHashMap<>();
  private volatile boolean over;

  synchronized void include(Agent agent) {
    if (!parts.containsKey(agent)) {
      Block block = new Block();
      parts.put(agent, block);
      agent.keepHotShuffles();
      agent.begin(block);
    }
  }

  boolean isOver() {
    return over;
  }

  /** Null if no agent ran during the block. */
  public synchronized @Nullable PythonReport end() {
    over = true;
    PythonReport report = new PythonReport();
    parts.forEach((agent, block) -> report.plus(agent, agent.ask(engine -> engine.end(block))));
    return parts.isEmpty() ? null : report;
  }
}
