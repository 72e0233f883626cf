package io.skewscope.core.rules.words;

import static io.skewscope.core.rules.words.Sentences.fill;
import static io.skewscope.core.text.Words.bytes;
import static io.skewscope.core.text.Words.count;
import static java.util.Objects.requireNonNull;

import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.config.Setting;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Recut;
import io.skewscope.core.rules.ExtensionRules;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.text.Words;

/** The sentences about the extension. */
final class ExtensionWords {
  private ExtensionWords() {}

  static void tell(ExtensionRules.Cured cured, Explanation out) {
    Recut.Pieces pieces = cured.pieces();
    out.say(
        "Skewscope's extension shared the %s that one task would have read among %s.",
        bytes(pieces.bytes()), of(pieces));
    out.measure("splits", pieces.tasks()).measure("splitBytes", pieces.bytes());
    out.measure("rereadBytes", pieces.rereadBytes());
    Long saved = cured.savedMillis();
    if (saved != null) {
      out.measure("savedSeconds", saved / 1000.0);
      out.say(
          saved < 100
              ? "At the pace of those tasks, that saved no time."
              : "At the pace of those tasks, that saved about %s.",
          Words.millis(saved));
    }
  }

  static String of(Remedy.LoadExtension load) {
    return fill(
        load.job().named().isEmpty()
            ? "Turn on Skewscope's extension: submit the job with %s=%s. It then shares this task's input among %s. The job needs no change."
            : "Turn on Skewscope's extension: where the job sets %s, add %s after a comma. It then shares this task's input among %s. The query needs no change.",
        ExtensionSettings.KEY,
        ExtensionSettings.CLASS,
        of(load.cut()));
  }

  private static String of(Recut.Pieces pieces) {
    return count(pieces.tasks(), "task")
        + (pieces.split() && pieces.rereadBytes() > 0
            ? Sentences.rereading(pieces.rereadBytes())
            : "");
  }

  static void tell(ExtensionRules.Left left, Explanation out) {
    out.say(
        "Skewscope's extension did not cure it%s.",
        switch (left.standing()) {
          case TURNED_OFF -> ", because it is turned off (" + Setting.EXTENSION_ENABLED.key() + ")";
          case WITHOUT_AQE -> ", because it works only on a query that AQE runs";
          case SILENT ->
              ", and gave no reason. It looks only at the tasks of a batch query that read a shuffle by key, and goes by the sizes that AQE has";
          case JUDGED -> ", because " + because(requireNonNull(left.obstacle()));
        });
  }

  private static String because(Obstacle obstacle) {
    return fill(
        switch (obstacle.kind()) {
          case UNPROVEN_OPERATOR ->
              "the stage has a %s that is not proven to give the same result if its tasks are cut another way";
          case UNPROVEN_EXPRESSION ->
              "the stage's %s has an expression whose value may depend on the task that a row is in, as rand() and pandas UDFs do";
          case NEEDS_WHOLE_KEYS -> "the stage's %s needs all rows of a key in one task";
          case KEEPS_UNMATCHED_ROWS ->
              "each piece would get a copy of the other side of the %s, which must know whether those rows have a match in any piece";
          case COPIES_MAY_DIFFER ->
              "each piece would run the %s of the join's other side again, which may give other rows or count them twice";
          case RETRY_MAY_DIFFER ->
              "the join's other side comes from a %s that may give other rows if it is run again after the loss of an executor, and the pieces would then disagree";
          case JOB_REPARTITIONS -> "the job repartitions these rows itself";
          case PARTITIONS_ARE_HANDED_ON ->
              "the stage's partitions are kept as they are for a cache, a repartition or a write";
          case UNDER_THRESHOLD ->
              "the largest partition is not above "
                  + Setting.SKEW_THRESHOLD.key()
                  + " and "
                  + Setting.SKEW_FACTOR.key();
          case ONE_MAP_OUTPUT ->
              "it can split a partition only between the outputs of map tasks, and too few of those hold this one";
          case MAP_OUTPUTS_LOST -> "some of the map outputs had been lost when it looked";
          case NO_GAIN ->
              "by the sizes, more tasks would not end this stage much sooner on these slots";
          case UNKNOWN -> "of something that only a newer Skewscope can tell";
        },
        Words.shorten(obstacle.operator(), 80));
  }
}
