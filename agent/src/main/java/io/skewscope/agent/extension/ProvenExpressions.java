package io.skewscope.agent.extension;

import io.skewscope.agent.spark.CatalystTypes;
import io.skewscope.agent.spark.Scala;
import io.skewscope.core.plan.DataType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/** The lists of expressions that the extension accepts. */
final class ProvenExpressions {
  private static final String CATALYST = "org.apache.spark.sql.catalyst.expressions";

  /** Each is worked out once, in the driver. */
  private static final Set<String> SUBQUERIES =
      Set.of(
          "org.apache.spark.sql.execution.ScalarSubquery",
          "org.apache.spark.sql.execution.InSubqueryExec");

  /** Python functions of one row, or of one whole group. Any other kind sees a batch of rows. */
  private static final Set<Integer> PYTHON_EVAL_TYPES = Set.of(100, 101, 201);

  /** Classes whose value depends on their arguments alone, and which count nothing. */
  private static final Set<String> PURE =
      Set.of(
          """
          AttributeReference Alias Literal SortOrder Cast ScalarSubquery InSubqueryExec
          DynamicPruningExpression BloomFilterMightContain KnownNotNull KnownNullable
          KnownFloatingPointNormalized NormalizeNaNAndZero
          And Or Not IsNull IsNotNull IsNaN EqualTo EqualNullSafe LessThan LessThanOrEqual
          GreaterThan GreaterThanOrEqual In InSet If CaseWhen Coalesce NaNvl Least Greatest
          AtLeastNNonNulls
          Add Subtract Multiply Divide IntegralDivide Remainder Pmod UnaryMinus Abs Signum Round
          BRound Floor Ceil Sqrt MakeDecimal UnscaledValue CheckOverflow BitwiseAnd BitwiseOr
          BitwiseXor ShiftLeft ShiftRight Murmur3Hash XxHash64 Md5 Sha1 Sha2 Crc32
          Upper Lower Length Concat ConcatWs Substring StringTrim StringTrimLeft StringTrimRight
          StringLPad StringRPad StringReplace StringSplit Contains StartsWith EndsWith Like RLike
          RegExpReplace RegExpExtract GetJsonObject
          Year Quarter Month DayOfMonth DayOfWeek DayOfYear WeekOfYear Hour Minute Second DateAdd
          DateSub DateDiff AddMonths TruncDate TruncTimestamp DateFormatClass
          CreateNamedStruct GetStructField CreateArray GetArrayItem GetMapValue ElementAt Size
          ArrayContains Explode PosExplode Inline
          AggregateExpression Count Min Max Sum Average HyperLogLogPlusPlus BitAndAgg BitOrAgg BitXorAgg
          WindowExpression WindowSpecDefinition SpecifiedWindowFrame UnboundedPreceding$
          UnboundedFollowing$ CurrentRow$ RowNumber Rank DenseRank Lag Lead"""
              .split("\\s+"));

  /** Spark adds up decimals with ten more digits, and has 38. An overflow depends on the order. */
  private static final int MAX_SUMMED_PRECISION = 28;

  private ProvenExpressions() {}

  /** These and all that is in them. */
  static List<Expression> partsOf(List<Expression> expressions) {
    List<Expression> parts = new ArrayList<>(expressions);
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(Scala.list(Expression.class, parts.get(i), "children"));
    }
    return parts;
  }

  /** Whether its value for a row is the same in whichever task the row is. */
  static boolean ignoresItsTask(Expression part) {
    String name = part.getClass().getName();
    return (name.startsWith(CATALYST) || SUBQUERIES.contains(name))
        && part.deterministic()
        && !(part instanceof PythonUDF udf && !PYTHON_EVAL_TYPES.contains(udf.evalType()));
  }

  static boolean isUsersCode(Expression part) {
    return part instanceof UserDefinedExpression;
  }

  /** Whether one that ignores its task may also be worked out twice for a row. */
  static boolean isPure(Expression part) {
    return PURE.contains(part.getClass().getSimpleName());
  }

  /** False for an aggregate function whose result may depend on the order of its rows. */
  static boolean ignoresOrder(Expression part) {
    if (!(part instanceof AggregateFunction)) {
      return true;
    }
    List<DataType> types =
        Scala.list(Expression.class, part, "children").stream().map(Expression::dataType).toList();
    return switch (part.prettyName()) {
      case "count", "approx_count_distinct", "bit_and", "bit_or", "bit_xor" -> true;
      case "min", "max" -> isExact(types.get(0));
      case "sum" -> isWholeNumber(types.get(0)) || isShortDecimal(types.get(0));
      // The mean of anything else is worked out in floating point.
      case "avg", "mean" -> isShortDecimal(types.get(0));
      default -> false;
    };
  }

  /** Whether two values that compare as equal cannot be told apart, as 0.0 and -0.0 can. */
  static boolean isExact(DataType type) {
    if (type instanceof ArrayType array) {
      return isExact(array.elementType());
    } else if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).allMatch(field -> isExact(field.dataType()));
    }
    return CatalystTypes.of(type).isExact() || type instanceof BinaryType;
  }

  private static boolean isWholeNumber(DataType type) {
    return CatalystTypes.of(type).family() == Family.INTEGRAL;
  }

  private static boolean isShortDecimal(DataType type) {
    return type instanceof DecimalType decimal && decimal.precision() <= MAX_SUMMED_PRECISION;
  }
}
