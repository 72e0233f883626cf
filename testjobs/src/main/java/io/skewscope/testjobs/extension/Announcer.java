package io.skewscope.testjobs.extension;

import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;

/** Prints a line for each stage that the extension changes, in a program that is not ours. */
public final class Announcer extends SparkListener {
  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    Notices.actionOf(event).ifPresent(action -> System.out.println("@recut " + action));
  }
}
