package io.skewscope.core.engine.tracker;

import io.skewscope.core.event.RddNode;
import io.skewscope.core.plan.Fingerprint;
import io.skewscope.core.plan.StagePlan;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the fingerprints by which a stage is recognised in other runs. A loop runs the same
 * stage many times, so the latest fingerprints are cached.
 */
public final class Identities {
  private static final int MAX_KEPT = 64;
  private static final int MAX_SHAPE_CHARS = 2000;

  /**
   * What one stage is known by.
   *
   * @param shape the same as the fingerprint, but blind to the description; empty without a plan
   * @param sources a digest of the tables and paths that its rows come from; empty without any
   */
  record Identity(String fingerprint, String shape, String sources) {}

  private final Map<List<String>, String> fingerprints = new Latest<>(MAX_KEPT);
  private final CallSites callSites = new CallSites();

  Identity of(String description, @Nullable StagePlan plan, String callSite, List<RddNode> rdds) {
    if (plan == null) {
      return new Identity(
          Fingerprint.of(description, callSites.withoutPythonsNumber(callSite), rdds), "", "");
    }
    String shape = Fingerprint.shapeOf(plan.withReaders());
    return new Identity(
        fingerprintOf(description, shape),
        HexFormat.of().toHexDigits(shape.hashCode()),
        Fingerprint.ofSources(plan.operators().get(0)));
  }

  private String fingerprintOf(String description, String shape) {
    return shape.length() > MAX_SHAPE_CHARS
        ? Fingerprint.of(description, shape)
        : fingerprints.computeIfAbsent(
            List.of(description, shape), unused -> Fingerprint.of(description, shape));
  }
}
