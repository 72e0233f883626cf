package io.skewscope.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.report.StageRow;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit of a job moves its lines, and its runs must still match. */
class MovedLinesTest {
  private static List<String> fingerprints(String call, int... lines) {
    Application app = new Application(1, 1);
    for (int i = 0; i < lines.length; i++) {
      app.send(
          new StageSubmitted(
              app.now(), new StageKey(100 + i, 0), call + lines[i], 1, List.of(), Map.of(), false));
    }
    return app.report().stages().stream()
        .filter(row -> row.stageId() >= 100)
        .map(StageRow::fingerprint)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"count at etl/job.py:", "count at Cell In[3]:"})
  void stagesWithoutAPlanStayApartAndKeepTheirFingerprints(String call) {
    List<String> before = fingerprints(call, 10, 20, 10);

    assertThat(before.get(0)).isEqualTo(before.get(2)).isNotEqualTo(before.get(1));
    assertThat(fingerprints(call, 115, 131, 115)).isEqualTo(before);
  }

  private static List<String> ids(int... lines) {
    Places places = new Places();
    return IntStream.of(lines)
        .mapToObj(line -> places.idOf("problem", "sales", "parquet at job.py:" + line))
        .toList();
  }

  @Test
  void soDoTheFindingsOfStepsThatAreAlike() {
    assertThat(ids(10, 20)).doesNotHaveDuplicates().isEqualTo(ids(115, 131));
  }
}
