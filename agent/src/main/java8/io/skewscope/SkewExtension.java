package io.skewscope;

import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * The class to name in {@code spark.sql.extensions}. An extension that throws keeps the session
 * from starting, so this one loads on any Java and lets nothing escape.
 */
public final class SkewExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Entrance.call(
        "Skewscope's extension",
        "io.skewscope.agent.extension.Rules",
        "inject",
        SparkSessionExtensions.class,
        extensions);
    return BoxedUnit.UNIT;
  }
}
