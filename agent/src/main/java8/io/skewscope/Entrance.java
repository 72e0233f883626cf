package io.skewscope;

import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The way from the classes that Spark loads to those that need Java 17 and Spark 3.5. */
final class Entrance {
  private Entrance() {}

  /** Calls a static method. If that fails, it logs one line and gives null. */
  static <T> @Nullable Object call(
      String part, String className, String method, Class<T> type, T argument) {
    String why = obstacleTo(className);
    try {
      if (why.isEmpty()) {
        return Class.forName(className).getMethod(method, type).invoke(null, argument);
      }
    } catch (Throwable e) {
      why = couldNotStart(e);
    }
    try {
      LoggerFactory.getLogger(SkewListener.class)
          .warn("{} is off: {}. The job runs on without it.", part, why);
    } catch (Throwable noLogging) {
      // Silence is better than a job that does not start.
    }
    return null;
  }

  /** Why this class cannot run in this JVM; empty if it can. */
  static String obstacleTo(String className) {
    try {
      String version = org.apache.spark.package$.MODULE$.SPARK_VERSION();
      if (version.matches("([12]\\.|3\\.[0-4]\\.).*")) {
        return "it needs Spark 3.5 or later, and this is Spark " + version;
      }
      Class.forName(className);
      return "";
    } catch (UnsupportedClassVersionError e) {
      return "it needs Java 17 or later, and this is Java " + System.getProperty("java.version");
    } catch (Throwable e) {
      return couldNotStart(e);
    }
  }

  private static String couldNotStart(Throwable e) {
    return "it could not start: " + (e instanceof InvocationTargetException ? e.getCause() : e);
  }
}
