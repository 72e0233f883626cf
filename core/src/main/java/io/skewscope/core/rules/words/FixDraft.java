package io.skewscope.core.rules.words;

import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.fix.Code;
import io.skewscope.core.fix.ScopedSettings;
import io.skewscope.core.plan.Fingerprint;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.report.Fix;
import io.skewscope.core.rules.remedy.Changes;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.stage.JobContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A remedy's words and code, apart from its settings, whose values another fix may yet change.
 *
 * @param ofJob the values that the job gave those settings
 * @param query the same for each pass of a loop over one query
 */
public record FixDraft(
    Fix.Technique technique,
    String words,
    Code code,
    Changes needs,
    Map<String, String> ofJob,
    String query)
    implements Fix.Draft {

  /** The fix as it would be were it the run's only one, with its text redacted. */
  public static Fix fixOf(Remedy remedy, JobContext context, @Nullable Plan plan) {
    if (remedy instanceof Remedy.LoadExtension load) {
      return new Fix(
          Fix.Technique.EXTENSION,
          ExtensionWords.of(load),
          Map.of(ExtensionSettings.KEY, context.redactor().redact(load.job().withOurs())),
          // A list that the job sets in its code would win over a --conf.
          load.job().named().isEmpty(),
          null,
          null,
          null,
          "No code is given, because the query stays as it is.",
          null);
    }
    FixDraft draft = of(remedy, context, plan);
    return draft.write(draft.needs());
  }

  private static FixDraft of(Remedy remedy, JobContext context, @Nullable Plan plan) {
    RemedyCode made = RemedyCode.of(remedy);
    Code code = made.code();
    if (code.missing() == Code.Missing.STEP_UNKNOWN && (plan == null || !plan.isLive())) {
      code = Code.none(Code.Missing.EVENT_LOG);
    } else if (Stream.of(code.sql(), code.pyspark(), code.scala())
        .filter(Objects::nonNull)
        .anyMatch(context.redactor()::mayHoldSecret)) {
      code = Code.none(Code.Missing.SECRET);
    }
    String legend =
        code.isGiven() && !made.legend().isEmpty() ? " In the code, " + made.legend() + "." : "";
    Map<String, String> ofJob = new HashMap<>(remedy.settings().spelled());
    ofJob.keySet().retainAll(context.sparkSettings().keySet());
    ofJob.replaceAll((key, unused) -> context.sparkSettings().get(key));
    return new FixDraft(
        made.technique(),
        context.redactor().redact(RemedyWords.of(remedy) + legend),
        code,
        remedy.settings(),
        ofJob,
        String.join(
            "/",
            context.pipeline(),
            Fingerprint.ofDescription(context.description()),
            plan == null ? "" : Fingerprint.ofSources(plan.operators().get(0)),
            plan == null ? "" : Fingerprint.ofOutput(Objects.toString(plan.writes()))));
  }

  /** The fix, with these values for the settings that it needs. */
  public Fix write(Changes values) {
    Map<String, String> settings = values.spelled();
    String summary =
        values.equals(needs)
            ? words
            : words
                + " Another fix of this query needs other values, and these serve both. "
                + RemedyWords.toSet(values).strip();
    if (code.missing() != null) {
      return new Fix(
          technique, summary, settings, false, null, null, null, why(code.missing()), this);
    }
    Code all = ScopedSettings.around(code, settings, ofJob);
    String scala = all.scala().equals(all.pyspark()) ? null : all.scala();
    return new Fix(
        technique, summary, settings, false, all.sql(), all.pyspark(), scala, null, this);
  }

  private static String why(Code.Missing missing) {
    return "No code is given, because "
        + switch (missing) {
          case DECISION -> "this step is yours to decide or to carry out.";
          case EVENT_LOG ->
              "Skewscope did not see how the job wrote this step. An event log never shows that.";
          case STEP_UNKNOWN ->
              "Skewscope cannot match this operator to one call of the job. That happens with chained calls over one window, a join made of IN or EXISTS, and a session that has changed how Spark reads SQL.";
          case EXPRESSION ->
              "the step has a UDF, a function or a name that cannot be written back as SQL for certain.";
          case CHANGING_INPUT ->
              "the rewrite reads an input twice, and that input may give other rows the second time.";
          case COLUMN_TWICE -> "the step uses a name that two of its input's columns have.";
          case TOO_LONG -> "it would be too long to read.";
          case SHAPE -> "no rewrite is known that is sure to give the same rows for such a step.";
          case SECRET -> "it would have to quote what may be a secret.";
        };
  }
}
