package io.skewscope.bench.agent;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** What the agent in this JVM has used. */
final class Meter {
  private Meter() {}

  /** Of its live threads, without those that answer a benchmark's own polling. */
  static long agentCpuNanos() {

    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("skewscope-(?!http).*"))
        .mapToLong(
            thread ->
                Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId())))
        .sum();
  }

  static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }
}
