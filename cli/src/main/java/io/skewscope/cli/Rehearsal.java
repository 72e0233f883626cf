package io.skewscope.cli;

import java.util.List;

/** Reads one log in each common way, so that the launcher learns which classes to archive. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) {
    String log = arguments[0];
    NativeCodecs.prepare();
    for (String format : List.of("text", "json", "html")) {
      run("report", "--format", format, log);
    }
    run("compare", log, log);
  }

  private static void run(String... arguments) {
    Main.forArguments(arguments).execute(arguments);
  }
}
