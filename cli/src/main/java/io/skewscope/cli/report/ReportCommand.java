package io.skewscope.cli.report;

import io.skewscope.cli.ConfOption;
import io.skewscope.cli.Subcommand;
import io.skewscope.cli.UsageError;
import io.skewscope.cli.batch.Batch;
import io.skewscope.cli.batch.ExecutorReaders;
import io.skewscope.cli.batch.LocalReaders;
import io.skewscope.cli.batch.Readers;
import io.skewscope.cli.batch.Replaying;
import io.skewscope.cli.batch.Shelf;
import io.skewscope.cli.report.ReportWriter.Format;
import io.skewscope.cli.review.ReviewOptions;
import io.skewscope.cli.seed.FolderOptions;
import io.skewscope.cli.seed.Seeder;
import io.skewscope.core.render.review.Review;
import io.skewscope.core.render.review.Reviewer;
import io.skewscope.core.render.review.RunCost;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.PipelineRanking;
import io.skewscope.core.report.ReportParts;
import io.skewscope.core.report.store.Folder;
import io.skewscope.core.text.Words;
import io.skewscope.logs.source.LogFinder;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Diagnoses event logs with the engine that the agent runs. */
@Command(
    name = "report",
    description =
        "Diagnoses Spark event logs. Given many, ranks pipelines by failures and time lost.",
    exitCodeOnExecutionException = ReportCommand.UNREADABLE,
    exitCodeList = {
      "0:Every log was read, and no gate failed.",
      "1:--fail-on or --expect failed.",
      "2:A wrong option, an unreadable input or an unwritable output.",
      "3:A gate could not judge a run, because its log is partial."
    },
    footer = {
      "%nExamples:",
      "  skewscope report eventlog_v2_app-20270102-0001/",
      "  skewscope report /var/log/spark-events --output pipelines.html",
      "  skewscope report /var/log/spark-events --store reports/",
      "  skewscope report app.zstd --history reports/",
      "  skewscope report reports/ --since 7d --by team --core-hour-price 0.05",
      "  skewscope report http://history:18080/history/app-20270102-0001",
      "  skewscope report hdfs:///spark-logs/app-20270102-0001",
      "  spark-submit skewscope-cli.jar report s3a://lake/spark-logs",
      "  skewscope report app.zstd --conf spark.skewscope.skew.threshold=16m",
      "  skewscope report app.zstd --fail-on unhandled_skew --expect handled_skew"
    })
public final class ReportCommand extends Subcommand {
  static final int GATE_FAILED = 1;
  static final int UNREADABLE = 2;
  static final int UNDECIDED = 3;

  @Parameters(
      arity = "1..*",
      paramLabel = "LOG",
      description =
          "An event log, a stored report, a folder or zip of them, by path or Hadoop URI; an application's address on a History Server; or - for standard input.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description =
          "text, json, html or, for a review, csv. Default: the extension of --output, else text.")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this path or Hadoop URI, not to standard output.")
  @Nullable String output;

  @Option(
      names = {"--verbose", "--all"},
      description =
          "In text, give the evidence and all fixes of every finding, and list every pipeline.")
  boolean all;

  @Mixin private final ConfOption conf = new ConfOption();

  @Option(
      names = "--fail-on",
      paramLabel = "KIND",
      split = ",",
      converter = Selector.Converter.class,
      description =
          "Exit with 1 on a warning of this kind: unhandled_skew, straggler, too_few_tasks, wasted_work, delay, skew_failure or any. KIND/REASON narrows it.")
  List<Selector> failOn = new ArrayList<>();

  @Option(
      names = "--expect",
      paramLabel = "KIND",
      split = ",",
      converter = Selector.Converter.class,
      description =
          "Exit with 1 unless every application has a finding of this kind. With handled_skew it"
              + " checks that a partition was split.")
  List<Selector> expect = new ArrayList<>();

  @Mixin private final FolderOptions folders = new FolderOptions();

  @Mixin private final ReviewOptions reviewOptions = new ReviewOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    ReportWriter form = ReportWriter.of(format, output, all);
    Replaying replaying = conf.replaying(folders.history(conf));
    try (LogFinder finder = new LogFinder(standardInput, conf.places());
        Shelf shelf = new Shelf(replaying, form.needsWholeReports())) {
      return reviewOptions.anyGiven() || form.format() == Format.CSV
          ? review(form, finder, replaying)
          : diagnose(form, finder, replaying, shelf);
    }
  }

  private int diagnose(ReportWriter form, LogFinder finder, Replaying replaying, Shelf shelf)
      throws IOException, InterruptedException {
    Gate gate = new Gate(failOn, expect);
    Batch<Diagnosed> batch =
        read(
            finder,
            replaying,
            form.needsWholeReports(),
            (log, report, whole) ->
                Diagnosed.of(log.name(), report, shelf.put(log, report, whole), gate));
    boolean delivered =
        deliver(batch, out -> form.write(batch.applications(), batch.unread(), out));
    int status = statusOf(batch);
    return delivered ? status : UNREADABLE;
  }

  /** Tells how the gates went. A partial copy of a run does not count beside a fuller one. */
  private int statusOf(Batch<Diagnosed> batch) {
    List<String> undecided = new ArrayList<>();
    List<String> breaches = new ArrayList<>();
    for (Diagnosed one : PipelineRanking.distinct(batch.applications(), Diagnosed::run)) {
      one.verdict().breaches().forEach(breach -> breaches.add(one.run().source() + " " + breach));
      if (one.verdict().undecided()) {
        undecided.add(one.run().source() + " cannot pass a gate. " + one.run().gaps());
      }
    }
    if (!failOn.isEmpty() || !expect.isEmpty()) {
      batch
          .eventless()
          .forEach(log -> undecided.add("a log without events cannot pass a gate: " + log));
    }
    undecided.forEach(this::tell);
    breaches.forEach(this::tell);
    return !breaches.isEmpty() ? GATE_FAILED : undecided.isEmpty() ? 0 : UNDECIDED;
  }

  private int review(ReportWriter form, LogFinder finder, Replaying replaying)
      throws IOException, InterruptedException {
    if (form.format() == Format.JSON) {
      throw new UsageError("a review is written as text, html or csv, not as json");
    } else if (!failOn.isEmpty() || !expect.isEmpty()) {
      throw new UsageError("--fail-on and --expect judge single runs, and do not go with a review");
    }
    Reviewer reviewer =
        new Reviewer(
            reviewOptions.terms(Instant.now().truncatedTo(ChronoUnit.SECONDS)), replaying.policy());
    Batch<List<RunCost>> batch =
        read(
            finder,
            replaying,
            false,
            (log, report, whole) ->
                ReportParts.of(report).stream()
                    .map(part -> reviewer.take(part, log.name()))
                    .toList());
    Review review =
        reviewer.review(
            batch.applications().stream().flatMap(List::stream).toList(), batch.unread());
    if (form.format() == Format.CSV && !batch.applications().isEmpty()) {
      review.notes().forEach(this::tell);
    }
    return deliver(batch, out -> form.write(review, out)) ? 0 : UNREADABLE;
  }

  /** Reads every input, stores it if asked to, and holds on only to what the keeper returns. */
  private <T> Batch<T> read(
      LogFinder finder, Replaying replaying, boolean wholeReports, Readers.Keeper<T> keeper)
      throws IOException, InterruptedException {
    Seeder store = folders.seeder(conf);
    Batch<T> batch;
    // The launcher can tell whether standard error is a terminal; Java cannot.
    boolean onTerminal = Boolean.getBoolean("skewscope.progress");
    try (Readers readers =
        Readers.sparkIsAvailable()
            ? new ExecutorReaders(
                replaying, conf.hadoop().settings(), wholeReports || store != null)
            : new LocalReaders(replaying, onTerminal ? command().getErr() : null)) {
      batch =
          Batch.read(
              arguments,
              finder,
              readers,
              (log, report, whole) -> {
                if (store != null) {
                  ReportParts.of(report).forEach(part -> store.add(log.name(), part));
                }
                return keeper.keep(log, report, whole);
              });
    }
    if (store != null) {
      tell(store.summary());
      batch.failures().addAll(store.failures());
    }
    return batch;
  }

  /** Returns whether every input was read and the output written. */
  private boolean deliver(Batch<?> batch, Folder.Content content) {
    boolean written = batch.applications().isEmpty() || write(output, conf.places(), content);
    List<String> others = batch.unread().otherFiles();
    if (!others.isEmpty()) {
      tell(
          "skipped %s with no event log, such as %s"
              .formatted(Words.count(others.size(), "file"), others.get(0)));
    }
    batch.eventless().forEach(log -> tell("skipped " + log));
    batch.failures().forEach(this::tell);
    return written && batch.failures().isEmpty();
  }

  private void checkOptions() {
    if (failOn.stream()
        .anyMatch(
            selector ->
                selector.kind() == Kind.HANDLED_SKEW || selector.kind() == Kind.FILE_LAYOUT)) {
      throw new UsageError(
          "--fail-on handled_skew or file_layout could never fail, since they are no warnings");
    }
    refuseToOverwrite(output, conf.places(), arguments);
  }
}
