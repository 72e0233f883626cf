package io.skewscope.core.render.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.skewscope.core.render.review.Review;
import io.skewscope.core.report.Comparison;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.RunSummary;
import io.skewscope.core.report.Unread;
import io.skewscope.core.text.Words;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reports as one HTML file that needs nothing else. Each part of the page is a view in this package
 * and a template of the same name beside it.
 */
public final class ReportPage {
  private static final Inline STYLE = Inline.of("page.css");
  private static final Inline SCRIPT = Inline.of("page.js");
  private static final Inline REFRESH = Inline.of("refresh.js");

  /** By the name of the template that fills the page's body. */
  private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();

  private ReportPage() {}

  /** Writes one report's page. Each of these methods leaves the stream open. */
  public static void write(Report report, OutputStream out) throws IOException {
    render(Page.of(report, null, null), out);
  }

  /** Writes a page that ranks the pipelines of several runs, and has the worst of them. */
  public static void write(List<RunSummary> runs, Unread unread, OutputStream out)
      throws IOException {
    render(
        Page.of("Pipelines by failures and time lost", "ranking", new RankingView(runs, unread)),
        out);
  }

  public static void write(Review review, OutputStream out) throws IOException {
    render(Page.of("What skew cost", "review", new ReviewView(review)), out);
  }

  /** Writes a comparison with the run that {@code other} names. */
  public static void write(
      Comparison comparison, String other, RunSummary before, RunSummary after, OutputStream out)
      throws IOException {
    render(
        Page.of("Two runs compared", "two-runs", new TwoRunsView(comparison, other, before, after)),
        out);
  }

  /** Writes a page that keeps fetching its own address and shows what has changed. */
  public static void writeLive(Report report, OutputStream out) throws IOException {
    render(Page.of(report, REFRESH, null), out);
  }

  /**
   * Writes the page as a tab of the Spark UI. It links to {@link #style} and {@link #script}, since
   * the UI's own security policy may forbid them inline.
   */
  public static void writeTab(Report report, SparkUi spark, OutputStream out) throws IOException {
    render(Page.of(report, spark.isHistory() ? null : REFRESH, spark), out);
  }

  /** A tab that only says why there is no report. */
  public static String notice(String sentences, SparkUi spark) {
    return layout("notice")
        .execute(new Page("No report", "notice", Words.oneLine(sentences), null, spark, ""));
  }

  /** A piece of HTML for a notebook. */
  public static String cell(Excerpt excerpt) {
    return TEMPLATES
        .computeIfAbsent("cell", cell -> compile(cell, cell))
        .execute(new CellView(excerpt));
  }

  public static String style() {
    return STYLE.source();
  }

  public static String script(boolean live) {
    return SCRIPT.source() + (live ? REFRESH.source() : "");
  }

  private static void render(Page page, OutputStream out) throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    try {
      layout(page.body()).execute(page, text);
    } catch (MustacheException wrapped) {
      // A full disk or a reader who has left is not a fault of the page.
      if (wrapped.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw wrapped;
    }
    text.flush();
  }

  private static Template layout(String body) {
    return TEMPLATES.computeIfAbsent(body, unused -> compile("page", body));
  }

  private static Template compile(String layout, String body) {
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .strictSections(true)
        // A section formats its value to see if it is empty; a record would print all it holds.
        .withFormatter(value -> value instanceof Record ? "record" : String.valueOf(value))
        .withLoader(name -> new StringReader(template(name.equals("body") ? body : name)))
        .compile(template(layout));
  }

  /** A live page tells by {@code application} whether the same driver still answers. */
  record Page(
      String title,
      String body,
      Object view,
      @Nullable Inline refresh,
      @Nullable SparkUi spark,
      String application) {
    static Page of(String title, String body, Object view) {
      return new Page(title, body, view, null, null, "");
    }

    static Page of(Report report, @Nullable Inline refresh, @Nullable SparkUi spark) {
      RunView run = new RunView(report, "", true, spark);
      Report.Application shown = report.application();
      return new Page(
          run.title(),
          "application",
          run,
          refresh,
          spark,
          shown.uniqueId() + " " + shown.startedAt());
    }

    Inline style() {
      return STYLE;
    }

    Inline script() {
      return SCRIPT;
    }
  }

  /** Our own style or script, with the hash by which the page's security policy admits it. */
  record Inline(String source, String hash) {
    static Inline of(String name) {
      String source = resource(name);
      try {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
        return new Inline(source, Base64.getEncoder().encodeToString(digest));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Without its indentation, which would be repeated for every stage. */
  private static String template(String name) {
    return String.join("\n", resource(name + ".mustache").lines().map(String::strip).toList());
  }

  /** A browser hashes a script after making its line ends plain, whatever the checkout had. */
  private static String resource(String name) {
    try (InputStream in = requireNonNull(ReportPage.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
