package io.skewscope.bench;

import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.history.EventLogFileReader;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.status.AppStatusListener;
import org.apache.spark.status.AppStatusStore;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.apache.spark.util.kvstore.InMemoryStore;
import scala.Option;

/**
 * The peer: loads a log as the History Server does, less its SQL listener, and counts ended tasks.
 */
public final class SparkReplay {
  private SparkReplay() {}

  public static void main(String[] arguments) throws IOException {
    SparkConf conf = new SparkConf().set("spark.appStateStore.asyncTracking.enable", "false");
    InMemoryStore memory = new InMemoryStore();
    ElementTrackingStore store = new ElementTrackingStore(memory, conf);
    ReplayListenerBus bus = new ReplayListenerBus();
    bus.addListener(new AppStatusListener(store, conf, false, Option.empty(), Option.empty()));
    Path log = new Path(arguments[0]);
    try (InputStream in =
        EventLogFileReader.openEventLog(log, FileSystem.getLocal(new Configuration()))) {
      bus.replay(in, log.getName(), false, ReplayListenerBus.SELECT_ALL_FILTER());
    }
    store.close(false);
    long tasks = 0;
    scala.collection.Iterator<ExecutorSummary> executors =
        new AppStatusStore(memory, Option.empty(), Option.empty()).executorList(false).iterator();
    while (executors.hasNext()) {
      ExecutorSummary executor = executors.next();
      tasks += executor.totalTasks() - executor.activeTasks();
    }
    System.out.printf(Locale.ROOT, "%,d tasks%n", tasks);
  }
}
