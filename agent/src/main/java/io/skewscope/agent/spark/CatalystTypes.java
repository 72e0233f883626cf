package io.skewscope.agent.spark;

import io.skewscope.core.plan.DataType;
import io.skewscope.core.plan.DataType.Family;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;

/** Sorts Spark's types into the families that a fix can treat alike. */
public final class CatalystTypes {
  private CatalystTypes() {}

  public static DataType of(org.apache.spark.sql.types.DataType type) {
    Family family = familyOf(type);
    return new DataType(family, isAtomic(type) ? type.sql() : "");
  }

  /** Whether SQL can spell its literals, and a cast to it. */
  static boolean isAtomic(org.apache.spark.sql.types.DataType type) {
    return !(type instanceof ArrayType || type instanceof StructType)
        && familyOf(type) != Family.UNKNOWN
        && !type.typeName().contains("collate");
  }

  private static Family familyOf(org.apache.spark.sql.types.DataType type) {
    if (type instanceof ArrayType array) {
      return familyOf(array.elementType()) == Family.UNKNOWN ? Family.UNKNOWN : Family.HASHABLE;
    } else if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
              .anyMatch(field -> familyOf(field.dataType()) == Family.UNKNOWN)
          ? Family.UNKNOWN
          : Family.HASHABLE;
    }
    return switch (type.typeName().replaceFirst("\\(.*|(?<= ).*", "")) {
      case "byte", "short", "integer", "long" -> Family.INTEGRAL;
      case "decimal" -> Family.DECIMAL;
      case "date" -> Family.DATE;
      case "timestamp" -> Family.TIMESTAMP;
      case "boolean", "string", "timestamp_ntz" -> Family.PLAIN;
      case "float", "double", "binary", "string ", "interval " -> Family.HASHABLE;
      default -> Family.UNKNOWN;
    };
  }
}
