package io.skewscope.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times a job in pairs of runs, with and without the agent. */
final class Pairs {
  private static final int PAIRS = 20;

  /** Student's t for 95%, with one degree of freedom fewer than there are pairs. */
  private static final double T = 2.093;

  interface Run {
    double millis(boolean attached) throws Exception;
  }

  private Pairs() {}

  static void compare(String title, int warmUps, Run run) throws Exception {
    double[] plain = new double[PAIRS];
    double[] added = new double[PAIRS];
    for (int pair = -warmUps; pair < PAIRS; pair++) {
      // Each goes first in half of the pairs, so that a drift cancels.
      boolean agentFirst = pair % 2 == 0;
      double first = run.millis(agentFirst);
      double second = run.millis(!agentFirst);
      if (pair >= 0) {
        plain[pair] = agentFirst ? second : first;
        added[pair] = agentFirst ? first - second : second - first;
      }
    }
    double base = Arrays.stream(plain).sum() / PAIRS;
    double mean = Arrays.stream(added).sum() / PAIRS;
    double margin =
        T
            * Math.sqrt(
                Arrays.stream(added).map(one -> Math.pow(one - mean, 2)).sum()
                    / (PAIRS - 1)
                    / PAIRS);
    System.out.printf(
        Locale.ROOT,
        "%n%s: %,.0f ms; with the agent %+.0f +/- %.0f ms, or %+.1f +/- %.1f%% (95%%, %d pairs)%n",
        title,
        base,
        mean,
        margin,
        100 * mean / base,
        100 * margin / base,
        PAIRS);
  }

  /**
   * Runs a main class with {@code true} or {@code false}, and gives the figures that it prints
   * after an @.
   */
  static double[] inNewJvm(Class<?> main, boolean attached)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !option.startsWith("-X"))
        .forEach(command::add);
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), main.getName(), "" + attached));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    if (process.waitFor() != 0
        || lines.stream().anyMatch(line -> line.contains("Skewscope summary")) != attached) {
      throw new IllegalStateException(String.join("\n", lines));
    }
    return lines.stream()
        .filter(line -> line.startsWith("@"))
        .mapToDouble(line -> Double.parseDouble(line.substring(1)))
        .toArray();
  }
}
