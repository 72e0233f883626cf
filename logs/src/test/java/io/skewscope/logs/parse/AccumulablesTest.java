package io.skewscope.logs.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.skewscope.core.event.OperatorCounts;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Entries that are read straight from a line give what Jackson gives. */
class AccumulablesTest {
  private static final List<String> NAMES =
      List.of(
          "number of output rows",
          "data size",
          "data size total",
          "data",
          "sort time",
          "internal.metrics.jvmGCTime",
          "",
          "größe",
          "rows{a}",
          "rows},",
          "data size\\\"",
          "{\\\"ID\\\":9,\\\"Name\\\":\\\"data size\\\",\\\"Update\\\":4,");
  private static final List<String> FIGURES =
      List.of(
          "7",
          "\"7\"",
          "\"123456789012\"",
          "0",
          "\"-1\"",
          "\"007\"",
          "2.5",
          "\"2.5\"",
          "1e3",
          "\"\"",
          "null",
          "\"9223372036854775807\"",
          "[{\"Block ID\":\"rdd_1_1\"}]");
  private static final List<String> ENTRIES =
      List.of(
          "{\"ID\":%d,\"Name\":\"%s\",\"Update\":%s,\"Value\":%s,\"Internal\":true}",
          "{\"ID\":%d,\"Name\":\"%s\",\"Value\":%s,\"Metadata\":%s}",
          "{\"ID\":%d,\"Name\":\"%s\",\"Update\":%s}",
          "{\"ID\":%1$d,\"Update\":%3$s,\"Value\":%4$s,\"Name\":\"%2$s\"}",
          "{\"ID\":%1$d,\"Update\":%3$s}");

  private static String anyOf(List<String> choices, Random random) {
    return choices.get(random.nextInt(1 + random.nextInt(choices.size())));
  }

  private static OperatorCounts read(Accumulables reader, String entries) throws IOException {
    byte[] bytes = ("[" + entries + "]").getBytes(UTF_8);
    return reader.read(new Line(bytes, 0, bytes.length), 1, bytes.length - 1);
  }

  @Test
  void aTaskHasItsUpdatesAndAStageItsValues() throws IOException {
    assertThat(
            read(Accumulables.UPDATES, ENTRIES.get(0).formatted(3, "data size", "\"5\"", "\"80\""))
                .valueOf(3))
        .isEqualTo(5);
    assertThat(
            read(Accumulables.TOTALS, ENTRIES.get(1).formatted(3, "sort time", "\"80\"", "\"sql\""))
                .valueOf(3))
        .isEqualTo(80);
  }

  @Test
  void aDamagedBoundaryBetweenEntriesIsAFault() {
    String entry = ENTRIES.get(0).formatted(3, "data size", "5", "80");

    for (String damaged :
        List.of(entry + ",\0" + entry.substring(1), entry + "," + entry.substring(0, 20))) {
      assertThatIOException().isThrownBy(() -> read(Accumulables.TOTALS, damaged));
    }
  }

  @Property(tries = 3000, seed = "18")
  void anyEntriesMeanWhatJacksonSays(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String entries =
        Stream.generate(
                () ->
                    anyOf(ENTRIES, random)
                        .formatted(
                            random.nextInt(1000),
                            anyOf(NAMES, random),
                            anyOf(FIGURES, random),
                            anyOf(FIGURES, random)))
            .limit(1 + random.nextInt(3))
            .collect(joining(","));
    byte[] list = ("[" + entries + "]").getBytes(UTF_8);

    for (Accumulables reader : List.of(Accumulables.UPDATES, Accumulables.TOTALS)) {
      assertThat(read(reader, entries))
          .as(entries)
          .usingRecursiveComparison()
          .isEqualTo(Json.read(Json.open(list, 0, list.length), reader::read));
    }
  }
}
