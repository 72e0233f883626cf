package io.skewscope.core.engine.tracker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells the lines of steps that are alike apart by the order in which they are met, since their
 * numbers move when the job is edited.
 */
public final class CallSites {
  private static final int MAX_STEPS = 2000;
  private static final int MAX_LINES = 32;

  /** In a Python file or a notebook's cell. */
  private static final Pattern PYTHONS_CALL = Pattern.compile("^\\w+ at (?=.*(\\.py|]):\\d+$)");

  private final Map<String, List<String>> met = new Latest<>(MAX_STEPS);

  /** Such as "etl.py:12" for "count at etl.py:12". Any other stays as it is. */
  public static String withoutCall(String callSite) {
    return PYTHONS_CALL.matcher(callSite).replaceFirst("");
  }

  /** Empty for the first line from which this step is called. */
  public String ordinal(String step, String callSite) {
    List<String> lines = met.computeIfAbsent(step, unused -> new ArrayList<>());
    if (!lines.contains(callSite) && lines.size() < MAX_LINES) {
      lines.add(callSite);
    }
    return lines.indexOf(callSite) == 0 ? "" : "/" + lines.indexOf(callSite);
  }

  /** Stored reports depend on the numbers of other languages' lines. */
  String withoutPythonsNumber(String callSite) {
    if (!PYTHONS_CALL.matcher(callSite).find()) {
      return callSite;
    }
    String call = callSite.replaceAll("\\d+", "");
    return call + ordinal(call, callSite);
  }
}
