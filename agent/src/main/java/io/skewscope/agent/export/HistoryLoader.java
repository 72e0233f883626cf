package io.skewscope.agent.export;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Threads;
import io.skewscope.core.event.Event.HistoryLoaded;
import io.skewscope.core.history.HistoryReader;
import io.skewscope.core.report.Report;
import io.skewscope.core.settings.Setting;
import java.io.IOException;

/**
 * Reads the pipeline's earlier runs on a thread of its own, so that start-up waits for no storage.
 */
final class HistoryLoader implements AutoCloseable {
  private final Thread thread;

  HistoryLoader(HadoopFolder folder, Report.Application application, Inbox inbox, Health health) {
    thread =
        Threads.daemon(
            "history",
            Component.HISTORY,
            health,
            () -> {
              try (folder) {
                inbox.add(
                    new HistoryLoaded(
                        HistoryReader.read(
                            folder,
                            application,
                            warning -> health.problem(Component.HISTORY, warning))));
              } catch (IOException | RuntimeException | LinkageError e) {
                health.fault(
                    Component.HISTORY,
                    "Cannot read earlier runs under %s=%s: %s"
                        .formatted(Setting.DIR.key(), folder, e));
              }
            });
    thread.start();
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
