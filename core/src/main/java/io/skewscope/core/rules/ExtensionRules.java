package io.skewscope.core.rules;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Recut;
import io.skewscope.core.plan.KeyUsers;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.report.State;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.seen.TaskInput;
import io.skewscope.core.rules.seen.WholeStage;
import io.skewscope.core.stage.BranchView;
import io.skewscope.core.stage.PredictedLoad;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the extension did to a stage, would have done, or left undone. */
public final class ExtensionRules {
  private ExtensionRules() {}

  /**
   * The largest task that it cut up.
   *
   * @param savedMillis null until the stage has succeeded
   */
  public record Cured(@Nullable Operator operator, Recut.Pieces pieces, @Nullable Long savedMillis)
      implements Cause {}

  /** It is loaded, and the task is still too large. */
  public record Left(Standing standing, @Nullable Obstacle obstacle) implements Cause {}

  /** How far it got with a stage. */
  public enum Standing {
    TURNED_OFF,
    WITHOUT_AQE,
    SILENT,
    JUDGED
  }

  static @Nullable Cured cured(WholeStage whole) {
    StageView stage = whole.stage();
    return stage.branches().stream()
        .filter(stage::isCured)
        .map(branch -> cured(stage, branch))
        .max(Comparator.comparingLong(one -> one.pieces().bytes()))
        .orElse(null);
  }

  private static Cured cured(StageView stage, BranchView branch) {
    Recut.Pieces pieces = requireNonNull(requireNonNull(stage.recutOf(branch)).largest());
    PredictedLoad load = branch.predicted();
    Operator exchange =
        load == null
            ? stage.operators(OperatorKind.EXCHANGE).stream().findFirst().orElse(null)
            : TaskInput.exchangeOf(
                stage,
                Collections.max(
                    load.inputs(),
                    Comparator.comparingLong(
                        input ->
                            input.read().bytesOf(branch.branch().first() + pieces.firstTask()))));
    Operator user = exchange == null ? null : KeyUsers.ofShuffle(exchange);
    return new Cured(user != null ? user : exchange, pieces, savedMillis(stage, branch, pieces));
  }

  /** How long after the stage's end one task would have ended, at the pace of its pieces. */
  private static @Nullable Long savedMillis(
      StageView stage, BranchView branch, Recut.Pieces pieces) {
    int first = branch.branch().first() + pieces.firstTask();
    Map<Integer, TaskRun> runs = new HashMap<>();
    Stream.concat(branch.known(), branch.sample().stream())
        .filter(task -> task.succeeded() && task.partition() >= first)
        .filter(task -> task.partition() < first + pieces.tasks())
        .forEach(task -> runs.put(task.partition(), task));
    if (stage.state() != State.SUCCEEDED || stage.scheduling().partial() || runs.isEmpty()) {
      return null;
    }
    double meanMillis =
        runs.values().stream()
            .mapToLong(task -> task.millis() - task.metrics().deserializeMillis())
            .average()
            .orElseThrow();
    double asOne =
        meanMillis * pieces.tasks() * pieces.bytes() / (pieces.bytes() + pieces.rereadBytes());
    long launched =
        runs.values().stream().mapToLong(task -> task.attempt().launched()).min().orElseThrow();
    return Math.max(0, launched + Math.round(asOne) - stage.now());
  }

  /** Puts the extension first among the remedies if it would cure this, or says why it did not. */
  static Decision advise(StageView stage, Decision decision) {
    BranchView branch = decision.late().branch();
    if (branch == null
        || (decision.kind() != Kind.UNHANDLED_SKEW && decision.reason() != Reason.AQE_MERGED)) {
      return decision;
    }
    ExtensionSettings settings = ExtensionSettings.read(stage.context().sparkSettings());
    Recut recut = stage.recutOf(branch);
    if (recut != null && recut.left() != null) {
      return decision.alsoBecause(new Left(Standing.JUDGED, recut.left()));
    } else if (settings.isLoaded()) {
      return recut != null
          ? decision
          : decision.alsoBecause(new Left(standing(stage, settings), null));
    }
    // The dry run sees map outputs that the extension, which looks sooner, would have found lost.
    Recut.Pieces pieces =
        recut != null && recut.wouldCure() && !stage.inputs().mapOutputsLost()
            ? recut.largest()
            : null;
    return pieces != null
            && decision.late().partitions().contains(branch.branch().first() + pieces.formerTask())
        ? decision.preferring(new Remedy.LoadExtension(settings, pieces))
        : decision;
  }

  private static Standing standing(StageView stage, ExtensionSettings settings) {
    if (!settings.enabled()) {
      return Standing.TURNED_OFF;
    }
    boolean adaptive =
        stage.plan() == null
            ? stage.context().executionId() != null && stage.aqe().enabled()
            : stage.plan().operators().stream().anyMatch(Operator::adaptive);
    return adaptive ? Standing.SILENT : Standing.WITHOUT_AQE;
  }
}
