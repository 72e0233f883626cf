package io.skewscope.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.skewscope.core.event.Event.EventsLost;
import io.skewscope.core.render.page.ReportPage;
import io.skewscope.core.report.Account;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.report.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static final List<String> SLOTS = List.of("a", "a", "b", "b");

  private final Application app = new Application(2, 2);

  private void runWithSlowestTaskOf(double seconds) {
    app.run("load <b>", 8, SLOTS, (task, executor) -> task == 7 ? seconds : 2);
    app.pass(0.01);
  }

  private Excerpt block(Runnable work) {
    Block block = new Block();
    app.send(block);
    work.run();
    return app.engine().end(block);
  }

  @Test
  void itTellsOfItsOwnOccurrenceThoughAnEarlierOneCostMore() {
    runWithSlowestTaskOf(300);
    Excerpt excerpt = block(() -> runWithSlowestTaskOf(60));

    assertThat(app.findings()).extracting(one -> one.tally().occurrences()).containsExactly(2);
    Finding own = excerpt.findings().get(0);
    assertThat(own.source().stageId()).isEqualTo(app.stage().id());
    assertThat(own.tally().occurrences()).isEqualTo(1);
    assertThat(own.tally().totalLostSeconds()).isBetween(30.0, 60.0);
    assertThat(new Account(excerpt.time()).seconds()).isCloseTo(62, within(0.1));
    assertThat(excerpt.counts()).isEqualTo("1 finding in 1 stage.");
    assertThat(ReportPage.cell(excerpt))
        .contains("load &lt;b&gt;")
        .doesNotContain("load <b>", "<script", ":root {\n", "\nbody {");
  }

  @Test
  void aTestFailsOnlyAboveItsCost() {
    Excerpt excerpt = block(() -> runWithSlowestTaskOf(60));

    assertThat(excerpt.breach(60)).isEmpty();
    assertThat(excerpt.breach(30)).startsWith("1 finding cost more than 30 s.\n\nstraggler/");
  }

  @Test
  void aTestDoesNotPassOnWhatWasNotSeen() {
    assertThat(block(() -> {}).breach(1)).contains("nothing was checked");
    Excerpt withLosses =
        block(
            () -> {
              runWithSlowestTaskOf(2);
              app.send(new EventsLost(3));
            });
    assertThat(withLosses.breach(1)).contains("missed at least 3 events");
    assertThat(block(() -> runWithSlowestTaskOf(2)).breach(1)).isEmpty();
  }
}
