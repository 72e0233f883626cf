package io.skewscope.agent.run;

import io.skewscope.core.text.Secrets;
import io.skewscope.core.text.Words;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only way into the driver's log, which is often shipped to places that many can read. */
public final class Log {
  /** One name for all of the agent's lines, so that one logging rule finds them. */
  private static final Logger LOGGER = LoggerFactory.getLogger("io.skewscope.SkewListener");

  private Log() {}

  public static void info(String line) {
    LOGGER.info("{}", safe(line));
  }

  public static void warn(String line) {
    LOGGER.warn("{}", safe(line));
  }

  /** Leaves out the fault's message, which may quote a query. */
  public static void debug(String line, Throwable fault) {
    if (LOGGER.isDebugEnabled()) {
      LOGGER.debug(
          "{}: {} at {}",
          safe(line),
          fault.getClass().getName(),
          Arrays.asList(fault.getStackTrace()));
    }
  }

  public static String safe(String line) {
    return Words.oneLine(Secrets.hide(line));
  }
}
