package io.skewscope.core.engine;

import static java.util.stream.Collectors.groupingBy;

import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Severity;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The findings of stages that are over: one for each identity, and only the costliest. */
final class Findings {
  private static final int MAX_FINDINGS = 500;

  /** Costliest first. A failure costs more than any delay. */
  private static final Comparator<Finding> RANK =
      Comparator.comparing((Finding finding) -> finding.kind() != Kind.SKEW_FAILURE)
          .thenComparing(finding -> finding.severity() != Severity.WARNING)
          .thenComparing(
              (Finding found) -> found.tally().totalLostSeconds(), Comparator.reverseOrder())
          .thenComparing(finding -> finding.kind() == Kind.HANDLED_SKEW)
          .thenComparing(finding -> !finding.tally().active())
          .thenComparing((Finding found) -> found.tally().detectedAt())
          .thenComparing(Finding::id);

  /** A finding, and the stage of its latest occurrence, whose further attempts are no new ones. */
  private record Entry(Finding finding, @Nullable Integer lastStageId) {
    Entry plus(Entry later) {
      boolean sameStage = lastStageId != null && lastStageId.equals(later.lastStageId);
      return new Entry(merge(finding, later.finding, sameStage ? 0 : 1), later.lastStageId);
    }
  }

  final Places places = new Places();
  final Set<Block> blocks = new HashSet<>();
  private final Map<String, Entry> entries = new HashMap<>();

  void add(Finding occurrence) {
    blocks.forEach(block -> block.add(occurrence));
    addTo(entries, occurrence);
    if (entries.size() > MAX_FINDINGS) {
      // From the pipeline that has most, so that on a shared server none loses all to another.
      List<Finding> most =
          Collections.max(
              entries.values().stream()
                  .map(Entry::finding)
                  .collect(groupingBy((Finding found) -> found.source().pipeline()))
                  .values(),
              Comparator.comparingInt(List::size));
      entries.remove(Collections.max(most, RANK).id());
    }
  }

  /** The ledger as it would be with these occurrences too, costliest first. */
  List<Finding> with(List<Finding> unsettled) {
    Map<String, Entry> all = new HashMap<>(entries);
    unsettled.forEach(occurrence -> addTo(all, occurrence));
    return all.values().stream().map(Entry::finding).sorted(RANK).limit(MAX_FINDINGS).toList();
  }

  /** The same, where some of these occurrences may be in the ledger already. */
  List<Finding> withNew(List<Finding> occurrences) {
    return with(occurrences.stream().filter(one -> !isLatest(one)).toList());
  }

  private boolean isLatest(Finding occurrence) {
    Entry entry = entries.get(occurrence.id());
    return entry != null && Objects.equals(entry.lastStageId(), occurrence.source().stageId());
  }

  private static void addTo(Map<String, Entry> entries, Finding occurrence) {
    entries.merge(
        occurrence.id(), new Entry(occurrence, occurrence.source().stageId()), Entry::plus);
  }

  private static Finding merge(Finding earlier, Finding later, int newOccurrences) {
    Finding costlier =
        lost(later) > lost(earlier) || (newOccurrences == 0 && lost(later) == lost(earlier))
            ? later
            : earlier;
    return costlier.with(
        Collections.max(List.of(earlier.severity(), later.severity())),
        new Finding.Tally(
            earlier.tally().active() || later.tally().active(),
            earlier.tally().occurrences() + newOccurrences,
            Collections.min(List.of(earlier.tally().detectedAt(), later.tally().detectedAt())),
            Collections.max(List.of(earlier.tally().lastSeenAt(), later.tally().lastSeenAt())),
            earlier.tally().totalLostSeconds() + later.tally().totalLostSeconds()));
  }

  private static double lost(Finding finding) {
    return Objects.requireNonNullElse(finding.loss().lostSeconds(), -1.0);
  }
}
