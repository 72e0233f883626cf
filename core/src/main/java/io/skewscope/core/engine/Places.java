package io.skewscope.core.engine;

import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.plan.Fingerprint;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells apart steps that are alike in all but their output, since each has to be mended. */
final class Places {
  private static final int MAX_LINES = 32;

  private final Map<String, String> firstOutputs = new Latest<>(2000);

  /** The lines from which a problem has written an output, in the order in which they were met. */
  private final Map<String, List<String>> lines = new Latest<>(2000);

  /**
   * The first output leaves the id as it is. A log does not name every output, and a job may write
   * to a new folder each night, so an id that always had the output in it would seldom be met
   * again. Nor is a line's number in it, since that moves when the job is edited.
   */
  String idOf(String problem, @Nullable String writes, String callSite) {
    if (writes == null) {
      return problem;
    }
    String target = Fingerprint.ofOutput(writes);
    List<String> met = lines.computeIfAbsent(problem + target, unused -> new ArrayList<>());
    if (!met.contains(callSite) && met.size() < MAX_LINES) {
      met.add(callSite);
    }
    String output = target + (met.indexOf(callSite) == 0 ? "" : "/" + met.indexOf(callSite));
    return firstOutputs.computeIfAbsent(problem, unused -> output).equals(output)
        ? problem
        : Words.digest(problem + output);
  }
}
