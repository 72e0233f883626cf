package io.skewscope.agent.export;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers the rows of one scrape into metric families, each row with the application's labels. */
final class Families {
  private static final String PREFIX = "skewscope_";

  private final Map<String, String> identity;
  private final Map<String, GaugeSnapshot.Builder> gauges;
  private final Map<String, SummarySnapshot.Builder> summaries;

  Families(Map<String, String> identity) {
    this(identity, new HashMap<>(), new HashMap<>());
  }

  private Families(
      Map<String, String> identity,
      Map<String, GaugeSnapshot.Builder> gauges,
      Map<String, SummarySnapshot.Builder> summaries) {
    this.identity = identity;
    this.gauges = gauges;
    this.summaries = summaries;
  }

  /** The same families, for the rows of another pipeline in this application. */
  Families as(String pipeline, Map<String, String> itsLabels) {
    Map<String, String> theirs = new HashMap<>(identity);
    theirs.putAll(itsLabels);
    theirs.put("pipeline", pipeline);
    return new Families(theirs, gauges, summaries);
  }

  /** The application's labels, with these names and values added or replaced. */
  Labels labels(String... namesAndValues) {
    Map<String, String> all = new TreeMap<>(identity);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      all.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return Labels.of(List.copyOf(all.keySet()), List.copyOf(all.values()));
  }

  void gauge(String name, String help, Labels labels, double value) {
    gauges
        .computeIfAbsent(name, unused -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
        .dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build());
  }

  void summary(String name, String help, SummarySnapshot.SummaryDataPointSnapshot row) {
    summaries
        .computeIfAbsent(name, unused -> SummarySnapshot.builder().name(PREFIX + name).help(help))
        .dataPoint(row);
  }

  MetricSnapshots build() {
    List<MetricSnapshot> all = new ArrayList<>();
    gauges.values().forEach(family -> all.add(family.build()));
    summaries.values().forEach(family -> all.add(family.build()));
    return new MetricSnapshots(all);
  }
}
