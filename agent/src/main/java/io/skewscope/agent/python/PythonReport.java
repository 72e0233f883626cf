package io.skewscope.agent.python;

import io.skewscope.agent.Agent;
import io.skewscope.core.render.page.ReportPage;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.ReportJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An excerpt in each form that Python shows. A finding is named by its place in the list. */
public final class PythonReport {
  private final List<Agent> finders = new ArrayList<>();
  private Excerpt excerpt = Excerpt.NOTHING;

  PythonReport plus(Agent agent, Excerpt more) {
    excerpt = excerpt.plus(more);
    more.findings().forEach(finding -> finders.add(agent));
    return this;
  }

  public String json() throws IOException {
    return ReportJson.textOf(excerpt);
  }

  public String html() {
    return ReportPage.cell(excerpt);
  }

  public String text() {
    return excerpt.inWords();
  }

  public String textOf(int finding) {
    return Excerpt.inWords(excerpt.findings().get(finding));
  }

  public String breach(double allowedSeconds) {
    return excerpt.breach(allowedSeconds);
  }

  /** A JSON list of values and shares, which is empty if no rows could be read. */
  public String hotKeys(int finding) throws IOException {
    Finding hot = excerpt.findings().get(finding);
    return ReportJson.textOf(finders.get(finding).hotKeys(hot));
  }
}
