package io.skewscope.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeptRowsTest {
  private static final int LATEST = 500;

  @Property(tries = 20, seed = "18")
  void listsTheCurrentTheLatestAndTheLongestInOrder(@ForAll long seed) {
    Random random = new Random(seed);
    List<Integer> ids = new ArrayList<>(IntStream.range(0, 3000).boxed().toList());
    Collections.shuffle(ids, random);
    int ended = LATEST + random.nextInt(2400);
    List<Integer> current = ids.subList(ended, ended + random.nextInt(100));
    KeptRows<Integer> rows = new KeptRows<>(Comparator.<Integer>naturalOrder());

    // Each lasts as many seconds as its id says.
    ids.subList(0, ended).forEach(id -> rows.add(id, false, id));

    List<Integer> expected = new ArrayList<>(ids.subList(ended - LATEST, ended + current.size()));
    ids.subList(0, ended - LATEST).stream()
        .sorted(Comparator.reverseOrder())
        .limit(KeptRows.LIMIT - expected.size())
        .forEach(expected::add);
    Collections.sort(expected);
    assertThat(rows.with(current)).isEqualTo(expected);
  }
}
