package io.skewscope.core.render.page;

import static java.util.stream.Collectors.joining;

import io.skewscope.core.report.Finding;
import io.skewscope.core.report.FindingDocs;
import io.skewscope.core.report.FindingText;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Location;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One finding's card: what is wrong, its picture, and the fix. */
record FindingView(
    Finding finding,
    boolean open,
    @Nullable String stageAnchor,
    @Nullable String queryAnchor,
    @Nullable String stagePage,
    boolean inPython) {

  Tone tone() {
    return Tone.of(finding);
  }

  String badge() {
    return tone() == Tone.GOOD ? "handled" : tone().css();
  }

  String headline() {
    return finding.headline();
  }

  FindingText.Opening opening() {
    return FindingText.opening(finding);
  }

  String lost() {
    return finding.tally().totalLostSeconds() < 0.1
        ? ""
        : Words.seconds(finding.tally().totalLostSeconds());
  }

  String explanation() {
    return Words.oneLine(finding.grounds().explanation());
  }

  /** Empty unless the evidence gives the hot task another size than its bar has. */
  String twoSizes() {
    Map<String, Double> evidence = finding.grounds().evidence();
    Double judged = evidence.get("taskBytes");
    Double task = evidence.get("task");
    if (judged == null || task == null) {
      return "";
    }
    return finding.grounds().tasks().stream()
        .filter(point -> point.partition() == task.intValue() && point.seconds() != null)
        .filter(point -> !point.running() && point.bytes() < judged)
        .map(point -> Words.bytes((double) point.bytes()))
        .filter(read -> !read.equals(Words.bytes(judged)))
        .map(
            "These sizes are Spark's estimates, which it rounds up. The task really read %s."
                ::formatted)
        .findFirst()
        .orElse("");
  }

  String cost() {
    return FindingText.cost(finding);
  }

  @Nullable String docsLink() {
    FindingDocs docs = FindingDocs.served();
    return docs.isOnTheWeb() ? docs.link(finding) : null;
  }

  /** Shown too, for a reader who is offline and has the release archive. */
  String docsPage() {
    return "docs/" + FindingDocs.page(finding.kind());
  }

  List<TaskChart> charts() {
    return TaskChart.of(finding.grounds().tasks());
  }

  @Nullable FixView fix() {
    return finding.fix() == null ? null : new FixView(finding.fix(), inPython);
  }

  List<FixView> alternatives() {
    return finding.alternatives().stream().map(fix -> new FixView(fix, inPython)).toList();
  }

  String alternativeCount() {
    int count = finding.alternatives().size();
    return count == 0 ? "" : Words.count(count, "other way");
  }

  FixView.@Nullable Code keyQuery() {
    return finding.keyQuery() == null ? null : new FixView.Code("SQL", finding.keyQuery(), true);
  }

  /** The query may have to name its input by a placeholder. */
  String keyInput() {
    return FindingText.keyInput(finding);
  }

  String missingEvidence() {
    return Words.oneLine(String.join("; ", finding.grounds().missingEvidence()));
  }

  List<Fact> facts() {
    Location where = finding.where();
    List<Fact> facts = new ArrayList<>();
    HotKey key = finding.hotKey();
    if (key != null) {
      add(facts, key.source() == HotKey.Source.HINT ? "Possible hot key" : "Hot key", keys(key));
    }
    add(facts, "Keyed by", String.join(", ", where.keys()));
    add(facts, "Operator", where.operator());
    add(
        facts,
        "Join",
        where.joinType() == null
            ? null
            : where.joinType().replace('_', ' ')
                + (where.side() == null ? "" : ", " + where.side() + " side"));
    if (where.joinType() == null) {
      add(facts, "Reads", String.join(", ", where.reads()));
    }
    add(facts, "Left side reads", String.join(", ", where.leftReads()));
    add(facts, "Right side reads", String.join(", ", where.rightReads()));
    add(facts, "Writes", where.writes());
    add(facts, "Executor", where.executor());
    add(facts, "Host", where.host());
    add(facts, "Call site", where.callSite());
    return facts;
  }

  List<Fact> evidence() {
    List<Fact> facts = new ArrayList<>();
    add(facts, "finding", Words.of(finding.kind()) + "/" + Words.of(finding.reason()));
    add(
        facts,
        "alsoBlockedBy",
        finding.alsoBlockedBy().stream().map(Words::of).collect(joining(", ")));
    add(facts, "pipeline", finding.source().pipeline());
    add(facts, "detectedAt", Words.moment(finding.tally().detectedAt()));
    new TreeMap<>(finding.grounds().evidence())
        .forEach((name, value) -> add(facts, name, Words.number(value)));
    return facts;
  }

  private static String keys(HotKey key) {
    return key.value()
        + (key.share() == null ? "" : " (" + Words.percent(key.share()) + ")")
        + key.others().stream()
            .map(other -> ", " + other.value() + " (" + Words.percent(other.share()) + ")")
            .collect(joining());
  }

  private static void add(List<Fact> facts, String name, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      facts.add(new Fact(name, Display.line(value)));
    }
  }
}
