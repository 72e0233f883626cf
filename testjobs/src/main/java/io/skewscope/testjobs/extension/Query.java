package io.skewscope.testjobs.extension;

import java.util.List;
import java.util.Map;

/**
 * A query of the extension's proof. Its columns are {@code k}, {@code v}, {@code owner} and {@code
 * pick}. The first three must be the same in every run. Spark may choose {@code pick} as it likes,
 * as it does for {@code first}, but all rows of one {@code owner} must then have the same.
 *
 * @param before statements that are run first, such as {@code CACHE TABLE}
 * @param after those that undo them
 */
record Query(
    String name,
    Map<String, String> settings,
    List<String> before,
    String sql,
    Consumer consumer,
    List<String> after) {

  /** Where its rows go. All but the first two then promise each key's rows in one place. */
  enum Consumer {
    COLLECT,
    FOLDERS,
    CHECKPOINT,
    CACHE,
    RDD,
    FILES,
    BUCKETS
  }
}
