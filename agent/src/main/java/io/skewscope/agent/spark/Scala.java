package io.skewscope.agent.spark;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.Nil$;

/**
 * Reaches the members of Spark whose signatures differ between Scala 2.12 and 2.13 or between Spark
 * versions. A member that is not there is a {@link LinkageError}, as in a direct call.
 */
public final class Scala {
  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Scala() {}

  public static Map<String, String> properties(SparkConf conf) {
    Map<String, String> properties = new HashMap<>();
    for (Tuple2<String, String> entry : conf.getAll()) {
      properties.put(entry._1(), entry._2());
    }
    return properties;
  }

  /** Calls a method that returns any Scala collection. */
  public static <T> List<T> list(Class<T> type, Object target, String method, Object... arguments) {
    return toList(type, call(target, method, arguments));
  }

  static <T> List<T> toList(Class<T> type, Object collection) {
    List<T> list = new ArrayList<>();
    scala.collection.Iterator<?> items = ((scala.collection.Iterable<?>) collection).iterator();
    while (items.hasNext()) {
      list.add(type.cast(items.next()));
    }
    return list;
  }

  static <K, V> Map<K, V> toMap(Class<K> keyType, Class<V> valueType, Object scalaMap) {
    Map<K, V> map = new HashMap<>();
    for (Object item : toList(Object.class, scalaMap)) {
      Tuple2<?, ?> entry = (Tuple2<?, ?>) item;
      if (entry._2() != null) {
        map.put(keyType.cast(entry._1()), valueType.cast(entry._2()));
      }
    }
    return map;
  }

  /** A list that is a {@code Seq} to both Scala versions. */
  @SuppressWarnings("unchecked") // Nil is a list of anything.
  public static Object toSeq(List<?> items) {
    var seq = (scala.collection.immutable.List<Object>) (Object) Nil$.MODULE$;
    for (int i = items.size() - 1; i >= 0; i--) {
      seq = new $colon$colon<>(items.get(i), seq);
    }
    return seq;
  }

  public static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }

  static long orElse(Option<Object> number, long otherwise) {
    return number.isDefined() ? ((Number) number.get()).longValue() : otherwise;
  }

  public static Object call(Object target, String name, Object... arguments) {
    Map<String, Method> known = METHODS.get(target.getClass());
    Method method = known.get(name);
    if (method == null) {
      method = find(target.getClass(), name, arguments);
      known.put(name, method);
    }
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(name + " threw " + e.getCause(), e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Method find(Class<?> type, String name, Object[] arguments) {
    return Stream.of(type.getMethods())
        .filter(
            method -> method.getName().equals(name) && takes(method.getParameterTypes(), arguments))
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodError(type.getName() + "." + name));
  }

  /** Reads a private field, whose name Scala may have prefixed. */
  public static Object field(Object target, Class<?> owner, String name) {
    try {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) || field.getName().endsWith("$$" + name)) {
          field.setAccessible(true);
          return field.get(target);
        }
      }
      throw new NoSuchFieldError(owner.getName() + "." + name);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  private static boolean takes(Class<?>[] parameters, Object[] arguments) {
    return parameters.length == arguments.length
        && IntStream.range(0, parameters.length)
            .allMatch(i -> parameters[i].isPrimitive() || parameters[i].isInstance(arguments[i]));
  }
}
