package io.skewscope.core.engine;

import io.skewscope.core.engine.tracker.CallSites;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.plan.Fingerprint;
import io.skewscope.core.text.Words;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells apart steps that are alike in all but their output, since each has to be mended. */
final class Places {
  private final Map<String, String> firstOutputs = new Latest<>(2000);
  private final CallSites lines = new CallSites();

  /**
   * The first output leaves the id as it is. A log does not name every output, and a job may write
   * to a new folder each night, so an id that always had the output in it would seldom be met
   * again.
   */
  String idOf(String problem, @Nullable String writes, String callSite) {
    if (writes == null) {
      return problem;
    }
    String target = Fingerprint.ofOutput(writes);
    String output = target + lines.ordinal(problem + target, callSite);
    return firstOutputs.computeIfAbsent(problem, unused -> output).equals(output)
        ? problem
        : Words.digest(problem + output);
  }
}
