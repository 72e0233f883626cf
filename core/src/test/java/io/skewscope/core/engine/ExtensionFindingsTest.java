package io.skewscope.core.engine;

import static io.skewscope.core.engine.Application.MIB;
import static io.skewscope.core.engine.Application.shuffled;
import static io.skewscope.core.engine.Plans.exchange;
import static io.skewscope.core.engine.Plans.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.core.event.Event.StageInspected;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Recut;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtensionFindingsTest {
  private static final String KEY = "spark.sql.extensions";
  private static final String OURS = "io.skewscope.SkewExtension";
  private static final long[] ONE_HOT = {2 * MIB, 2 * MIB, 2 * MIB, 200 * MIB};

  private static Recut wouldCut(int task) {
    return new Recut(
        0,
        List.of(10L),
        false,
        null,
        new Recut.Pieces(task, task, 8, 200 * MIB, 25 * MIB, 0, true));
  }

  /** Runs a join whose tasks take a second for each 5 MiB. */
  private static List<Finding> findings(Recut recut, long[] sizes, String... settings) {
    Application app = new Application(1, 4, settings);
    Plans.start(
        app,
        node(
            "SortMergeJoin [k#1L], [id#2L], Inner",
            exchange("k#1L", 4, 10),
            exchange("id#2L", 4, 20)));
    if (recut != null) {
      app.send(recut);
    }
    Plans.submit(app, "ShuffledRowRDD", sizes.length);
    app.send(new StageInspected(app.stage(), List.of(Application.read(10, sizes)), List.of()));
    double[] seconds = new double[sizes.length];
    Arrays.setAll(seconds, task -> sizes[task] / (5.0 * MIB));
    app.runTogether(seconds, task -> shuffled(sizes[task]), task -> Plans.counts());
    return app.findings();
  }

  @Test
  void itIsTheFirstFixOfTheTaskThatItWouldCut() {
    Finding finding = findings(wouldCut(3), ONE_HOT).get(0);

    assertThat(finding.fix().confOptions()).containsExactly("--conf " + KEY + "=" + OURS);
    assertThat(finding.alternatives().get(0).technique()).isEqualTo(Fix.Technique.SETTINGS);
    assertThat(finding.loss().lostSeconds()).isBetween(25.0, 30.0);
    assertThat(findings(wouldCut(0), ONE_HOT).get(0).fix().technique())
        .isEqualTo(Fix.Technique.SETTINGS);
  }

  @Test
  void theJobsOtherExtensionsAreKept() {
    Fix fix = findings(wouldCut(3), ONE_HOT, KEY, " io.delta.Delta ").get(0).fix();

    assertThat(fix.settings()).isEqualTo(Map.of(KEY, "io.delta.Delta," + OURS));
    assertThat(fix.confOptions()).as("the job may set the list in its code").isEmpty();
  }

  @Test
  void aCuredStageHasOnlyThatFindingThoughItsPiecesDwarfItsOtherTasks() {
    long[] sizes = {MIB, MIB, MIB, MIB, MIB, 100 * MIB, 100 * MIB, 100 * MIB};
    Recut.Pieces pieces = new Recut.Pieces(5, 5, 3, 240 * MIB, 100 * MIB, 60 * MIB, true);
    List<Finding> findings =
        findings(new Recut(0, List.of(10L), true, null, pieces), sizes, KEY, OURS);

    assertThat(findings).extracting(Finding::reason).containsExactly(Reason.CURED);
    assertThat(findings.get(0).grounds().evidence())
        .as("240 MiB would take 48 s, and the stage took 20 s")
        .containsEntry("savedSeconds", 28.0);
  }

  @Test
  void aFindingThatItLeftSaysWhy() {
    Obstacle window = Obstacle.Kind.NEEDS_WHOLE_KEYS.at("Window");
    Finding finding =
        findings(new Recut(0, List.of(10L), false, window, null), ONE_HOT, KEY, OURS).get(0);

    assertThat(finding.grounds().explanation())
        .contains("because the stage's Window needs all rows of a key in one task.");
    assertThat(finding.fix().technique()).isNotEqualTo(Fix.Technique.EXTENSION);
  }

  @ParameterizedTest
  @CsvSource({
    "false, because it is turned off",
    "off, because it is turned off",
    "' \"True\" ', and gave no reason"
  })
  void withoutAWordFromItTheSettingsTellWhy(String enabled, String why) {
    assertThat(
            findings(null, ONE_HOT, KEY, OURS, "spark.skewscope.extension.enabled", enabled)
                .get(0)
                .grounds()
                .explanation())
        .contains("did not cure it, " + why);
  }
}
