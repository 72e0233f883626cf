package io.skewscope.agent.export;

import io.skewscope.agent.run.Health;
import io.skewscope.core.store.Folder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;

/**
 * A folder on any Hadoop file system. Every method may block, so keep it off the engine's thread.
 */
final class HadoopFolder implements Folder, AutoCloseable {
  private final String location;
  private final SparkConf conf;
  private @Nullable FileSystem instance;

  HadoopFolder(String location, SparkConf conf) {
    this.location = location;
    this.conf = conf;
  }

  /** Writes a file so that a reader sees all of the old one or all of the new one. */
  void replace(String relativePath, Content content) throws IOException {
    Path target = new Path(location, relativePath);
    FileSystem files = fileSystemOf(target);
    if (files.hasPathCapability(target, CommonPathCapabilities.ABORTABLE_STREAM)) {
      // An object appears whole when it is closed; renaming it would be a copy.
      write(files, target, content);
      return;
    }
    Path temporary = new Path(target.getParent(), "." + target.getName() + ".tmp");
    try {
      write(files, temporary, content);
    } catch (IOException | FSError full) {
      files.delete(temporary, false);
      throw full;
    }
    // The local rename replaces in one step; the general one does that where it can, as on HDFS.
    if (!(files instanceof RawLocalFileSystem && files.rename(temporary, target))) {
      FileUtil.rename(files, temporary, target, Options.Rename.OVERWRITE);
    }
  }

  @Override
  public List<Entry> list(String subfolder) throws IOException {
    Path folder = new Path(location, subfolder);
    try {
      return Stream.of(fileSystemOf(folder).listStatus(folder))
          .map(
              file ->
                  new Entry(
                      subfolder + "/" + file.getPath().getName(),
                      file.getModificationTime(),
                      file.getLen()))
          .toList();
    } catch (FileNotFoundException firstRun) {
      return List.of();
    }
  }

  @Override
  public InputStream open(String relativePath) throws IOException {
    Path file = new Path(location, relativePath);
    return fileSystemOf(file).open(file);
  }

  private static void write(FileSystem files, Path path, Content content) throws IOException {
    try (OutputStream out = files.create(path, true)) {
      content.writeTo(out);
    }
  }

  /**
   * An instance of its own. Hadoop's shared one keeps the settings of whoever asks first, and a job
   * may set its credentials in code after the agent has started.
   */
  private FileSystem fileSystemOf(Path path) throws IOException {
    if (instance == null) {
      Configuration settings = SparkHadoopUtil.get().newConfiguration(conf);
      // Else Hadoop's shutdown hook closes it, and a store that hangs holds up the JVM's exit.
      settings.setBoolean(CommonConfigurationKeys.FS_AUTOMATIC_CLOSE_KEY, false);
      instance = FileSystem.newInstance(path.toUri(), settings);
    }
    return instance instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : instance;
  }

  /** Lets go of the connection; a later call makes a new one. */
  @Override
  public void close() {
    FileSystem open = instance;
    instance = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      Health.LOG.debug("Skewscope: could not close a file system", e);
    }
  }

  @Override
  public String toString() {
    return location;
  }
}
