package io.skewscope.agent.spark;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Threads;
import io.skewscope.core.config.Setting;
import io.skewscope.core.config.Settings;
import io.skewscope.core.engine.KeyRequest;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.event.Event.KeysSampled;
import io.skewscope.core.event.KeyShare;
import io.skewscope.core.event.StageKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.input.CountingInputStream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.ShuffleBlockId;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Names a hot partition's keys by fetching the start of a few of its blocks to the driver, under a
 * cap on bytes and time. It runs no job. Blocks are chosen in proportion to their size.
 */
final class KeySampler implements AutoCloseable {
  private static final int MAX_SHUFFLES = 64;
  private static final int MAX_KEPT = 8;
  private static final int MAX_BLOCKS = 8;
  private static final int MAX_ROWS_PER_BLOCK = 20_000;
  private static final int MAX_DISTINCT_KEYS = 10_000;
  private static final int KEYS_NAMED = 5;

  /**
   * A block crosses the network whole, on a connection that the job shares. By default this is 512
   * MiB.
   */
  private static final int LARGEST_BLOCK_IN_SAMPLES = 16;

  private record ReadId(StageKey stage, long metricId) {}

  /** Holding the dependency itself keeps Spark from cleaning the shuffle up. */
  private record Source(
      int shuffleId,
      Serializer serializer,
      Function<InternalRow, List<String>> keyOf,
      WeakReference<Object> dependency) {}

  /** A hot partition whose shuffle stays on the executors' disks. */
  private record Kept(Source source, int partition, @Nullable Object dependency) {}

  private final Settings settings;
  private final Inbox inbox;
  private final Health health;
  private final ThreadPoolExecutor worker;
  private final Map<ReadId, Source> sources =
      Collections.synchronizedMap(new Latest<>(MAX_SHUFFLES));

  private final Map<Integer, Kept> keptByStage =
      Collections.synchronizedMap(new Latest<>(MAX_KEPT));

  /** Only the worker uses it. */
  private @Nullable BlockStart lastLarge;

  KeySampler(Settings settings, Inbox inbox, Health health) {
    this.settings = settings;
    this.inbox = inbox;
    this.health = health;
    this.worker = Threads.pool("sampler", 1, 4, Component.KEY_SAMPLE, health);
  }

  void remember(
      StageKey stage, long metricId, ShuffleDependency<?, ?, ?> shuffle, ShuffleKeys keys) {
    sources.put(
        new ReadId(stage, metricId),
        new Source(
            shuffle.shuffleId(),
            shuffle.serializer(),
            keys.reader(),
            new WeakReference<>(shuffle)));
  }

  void keep(KeyRequest hot) {
    Source source = sources.get(new ReadId(hot.stage(), hot.metricId()));
    if (source != null) {
      keptByStage.putIfAbsent(
          hot.stage().id(), new Kept(source, hot.partition(), source.dependency().get()));
    }
  }

  List<KeyShare> sampleKept(int stageId) {
    Kept kept = keptByStage.get(stageId);
    return kept == null
        ? List.of()
        : health.attempt(
            Component.KEY_SAMPLE,
            List.of(),
            () -> worker.submit(() -> keysOf(kept.source(), kept.partition())).get());
  }

  void sample(KeyRequest request) {
    Source source = sources.remove(new ReadId(request.stage(), request.metricId()));
    Consumer<List<KeyShare>> answer =
        keys -> inbox.add(new KeysSampled(request.stage(), request.task(), keys));
    try {
      worker.execute(
          () ->
              answer.accept(
                  source == null
                      ? List.of()
                      : health.attempt(
                          Component.KEY_SAMPLE,
                          List.of(),
                          () -> keysOf(source, request.partition()))));
    } catch (RejectedExecutionException busy) {
      answer.accept(List.of());
    }
  }

  private List<KeyShare> keysOf(Source source, int partition)
      throws IOException, InterruptedException {
    long deadline =
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(settings.sampleTimeoutMillis());
    MapOutputs outputs = MapOutputs.of(source.shuffleId());
    if (outputs == null || (lastLarge != null && lastLarge.isArriving())) {
      return List.of();
    }
    Map<Integer, Integer> draws = draw(outputs, partition);
    draws
        .keySet()
        .removeIf(
            map ->
                outputs.block(map, partition) / LARGEST_BLOCK_IN_SAMPLES
                    > settings.sampleMaxBytes());
    if (2 * draws.values().stream().mapToInt(Integer::intValue).sum() < MAX_BLOCKS) {
      // The small blocks are not where the hot key is.
      health.fault(
          Component.KEY_SAMPLE,
          "The hot key was not sampled: its blocks are over %d times %s."
              .formatted(LARGEST_BLOCK_IN_SAMPLES, Setting.HOT_KEY_MAX_BYTES.key()));
      return List.of();
    }
    Map<List<String>, Double> weights = new HashMap<>();
    // One block is held at a time, and for a moment its copy.
    int kept = (int) Math.min(1 << 30, Math.max(1, settings.sampleMaxBytes() / 2));
    long sent = 0;
    int drawn = 0;
    for (Map.Entry<Integer, Integer> draw : draws.entrySet()) {
      // One large block speaks for the others, which would only load the network.
      if (drawn > 0 && (sent > settings.sampleMaxBytes() || System.nanoTime() - deadline > 0)) {
        break;
      }
      MapStatus map = outputs.status(draw.getKey());
      ShuffleBlockId block = new ShuffleBlockId(source.shuffleId(), map.mapId(), partition);
      BlockStart start = BlockStart.fetch(map.location(), block, kept);
      sent += outputs.block(draw.getKey(), partition);
      lastLarge = sent > settings.sampleMaxBytes() ? start : null;
      try {
        byte[] bytes = start.await(deadline - System.nanoTime());
        shares(source, block, bytes, bytes.length == kept, deadline)
            .forEach((key, share) -> weights.merge(key, share * draw.getValue(), Double::sum));
        drawn += draw.getValue();
      } catch (ExecutionException | TimeoutException e) {
        health.fault(
            Component.KEY_SAMPLE, "Could not fetch a shuffle block to sample the hot key: " + e);
        break;
      }
    }
    int total = drawn;
    return weights.entrySet().stream()
        .sorted(Map.Entry.<List<String>, Double>comparingByValue().reversed())
        .limit(KEYS_NAMED)
        .map(key -> new KeyShare(key.getKey(), key.getValue() / total))
        .toList();
  }

  /** The maps whose blocks hold evenly spaced bytes of the partition, with how many each holds. */
  private static Map<Integer, Integer> draw(MapOutputs outputs, int partition) {
    long total =
        IntStream.range(0, outputs.maps()).mapToLong(map -> outputs.block(map, partition)).sum();
    Map<Integer, Integer> draws = new TreeMap<>();
    long passed = 0;
    int next = 0;
    for (int map = 0; map < outputs.maps(); map++) {
      passed += outputs.block(map, partition);
      for (; next < MAX_BLOCKS && (next + 0.5) * total / MAX_BLOCKS < passed; next++) {
        draws.merge(map, 1, Integer::sum);
      }
    }
    return draws;
  }

  private static Map<List<String>, Double> shares(
      Source source, ShuffleBlockId block, byte[] bytes, boolean isCutOff, long deadline)
      throws IOException {
    Map<List<String>, long[]> rowsAndBytes = new HashMap<>();
    int rows = 0;
    long rowBytes = 0;
    CountingInputStream in =
        new CountingInputStream(
            SparkEnv.get().serializerManager().wrapStream(block, new ByteArrayInputStream(bytes)));
    try (in) {
      scala.collection.Iterator<Tuple2<Object, Object>> records =
          source.serializer().newInstance().deserializeStream(in).asKeyValueIterator();
      for (;
          rows < MAX_ROWS_PER_BLOCK
              && records.hasNext()
              && (rows == 0 || System.nanoTime() - deadline < 0);
          rows++) {
        UnsafeRow row = (UnsafeRow) records.next()._2();
        List<String> key = source.keyOf().apply(row);
        rowBytes += row.getSizeInBytes();
        if (rowsAndBytes.size() < MAX_DISTINCT_KEYS || rowsAndBytes.containsKey(key)) {
          long[] sums = rowsAndBytes.computeIfAbsent(key, unused -> new long[2]);
          sums[0]++;
          sums[1] += row.getSizeInBytes();
        }
      }
    } catch (IOException cutOff) {
      if (!isCutOff) {
        throw cutOff;
      } else if (in.getByteCount() > 2 * rowBytes) {
        // The row that was cut off outweighs all before it, and its key is not known.
        return Map.of();
      }
    }
    // A key can be heavy in many small rows, or in one row that holds a whole partial aggregate.
    Map<List<String>, Double> shares = new HashMap<>();
    for (Map.Entry<List<String>, long[]> key : rowsAndBytes.entrySet()) {
      shares.put(
          key.getKey(),
          Math.max((double) key.getValue()[0] / rows, (double) key.getValue()[1] / rowBytes));
    }
    shares.values().removeIf(share -> share < 0.001);
    return shares;
  }

  @Override
  public void close() {
    keptByStage.clear();
    worker.shutdownNow();
  }
}
