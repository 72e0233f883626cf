package io.skewscope.core.rules;

import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.rules.cost.Delay;
import io.skewscope.core.rules.cost.LateTasks;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.seen.HotTask;
import io.skewscope.core.rules.seen.Suspect;
import io.skewscope.core.rules.seen.Symptom;
import io.skewscope.core.stage.TaskRun;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong and what to do, as data.
 *
 * @param reasons those of its causes. The first is the finding's; the others also stand in the way.
 * @param remedies the best first
 * @param symptom null where the cause tells all that was seen
 */
public record Decision(
    Kind kind,
    List<Reason> reasons,
    List<Cause> causes,
    List<Remedy> remedies,
    LateTasks late,
    @Nullable Symptom symptom) {
  /** The first match chooses the remedies. */
  static Decision of(List<Rule.Match> matches, LateTasks late, @Nullable Symptom symptom) {
    return new Decision(
        matches.get(0).kind(),
        matches.stream().map(Rule.Match::reason).toList(),
        matches.stream().map(Rule.Match::cause).toList(),
        matches.get(0).remedies().get(),
        late,
        symptom);
  }

  Decision preferring(Remedy best) {
    List<Remedy> all = Stream.concat(Stream.of(best), remedies.stream()).toList();
    return new Decision(kind, reasons, causes, all, late, symptom);
  }

  Decision alsoBecause(Cause further) {
    List<Cause> all = Stream.concat(causes.stream(), Stream.of(further)).toList();
    return new Decision(kind, reasons, all, remedies, late, symptom);
  }

  /** That of the late tasks, as far as the first remedy would cure it. */
  Delay delay() {
    return remedies.isEmpty() ? Delay.NONE : late.delay().curedBy(remedies.get(0), cause().hot());
  }

  /** None where too little was measured to promise a saving. */
  public Delay pricedDelay() {
    return cause().priced() ? delay() : Delay.NONE;
  }

  public Reason reason() {
    return reasons.get(0);
  }

  public Cause cause() {
    return causes.get(0);
  }

  public @Nullable TaskRun task() {
    return symptom instanceof HotTask hot
        ? hot.attempt()
        : symptom instanceof Suspect slow ? slow.task() : cause().task();
  }
}
