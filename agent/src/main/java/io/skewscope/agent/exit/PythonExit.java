package io.skewscope.agent.exit;

import io.skewscope.core.event.Event.DriverExited;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** How the Python process that started this JVM ends. The JVM exits with 0 whatever it does. */
public final class PythonExit {
  /** A signal to the whole process group reaches both, and Python needs a moment to speak. */
  private static final long PATIENCE_MILLIS = 1000;

  private final CompletableFuture<DriverExited> told = new CompletableFuture<>();

  public void tell(DriverExited exit) {
    told.complete(exit);
  }

  /** Python's word, or else the JVM's own exit if that is a failure. */
  DriverExited over(DriverExited ofJvm) {
    return ofJvm.failed()
        ? told.completeOnTimeout(ofJvm, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join()
        : told.getNow(DriverExited.UNKNOWN);
  }
}
