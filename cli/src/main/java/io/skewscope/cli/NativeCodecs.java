package io.skewscope.cli;

import io.skewscope.cli.batch.Readers;
import io.skewscope.logs.source.Codecs;
import java.io.File;
import java.io.IOException;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;

/** Readies the codecs that have a native library. */
final class NativeCodecs {
  private NativeCodecs() {}

  static void prepare() {
    chooseFolder();
    preferNativeLz4();
  }

  /** Does nothing under spark-submit, where Spark's older lz4 library comes before ours. */
  private static void preferNativeLz4() {
    if (!Readers.sparkIsAvailable()) {
      Codecs.decodeLz4With(
          in ->
              LZ4BlockInputStream.newBuilder()
                  .withStopOnEmptyBlock(false)
                  .withDecompressor(LZ4Factory.fastestInstance().safeDecompressor())
                  .build(in));
    }
  }

  /** zstd and snappy unpack themselves, and edge nodes often mount the temporary folder noexec. */
  private static void chooseFolder() {
    String temporary = System.getProperty("java.io.tmpdir");
    Stream.of(
            temporary,
            System.getenv("TMPDIR"),
            System.getenv("HOME"),
            System.getProperty("skewscope.home"))
        .filter(folder -> folder != null && !folder.isEmpty() && letsProgramsRun(folder))
        .findFirst()
        .filter(folder -> !folder.equals(temporary))
        .ifPresent(
            folder ->
                Stream.of("ZstdTempFolder", "org.xerial.snappy.tempdir")
                    .forEach(key -> System.getProperties().putIfAbsent(key, folder)));
  }

  private static boolean letsProgramsRun(String folder) {
    // Not createTempFile, whose random numbers would add to every start.
    File probe = new File(folder, ".skewscope-" + System.nanoTime());
    try {
      if (!probe.createNewFile()) {
        return false;
      }
      boolean runs = probe.setExecutable(true) && probe.canExecute();
      return probe.delete() && runs;
    } catch (IOException notWritable) {
      return false;
    }
  }
}
