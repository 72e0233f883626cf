package io.skewscope.core.advise;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.explain.Blockers;
import io.skewscope.core.explain.HotSpot;
import io.skewscope.core.plan.Aggregate;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.JoinType;
import io.skewscope.core.plan.KeyUsers;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.PlanText;
import io.skewscope.core.plan.Side;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses among the fixes for a skewed join. */
final class JoinAdvice {
  private static final Fix NO_SALT =
      Fix.manual(
          "Filter the hot key out before the join, or join its rows apart from the rest: no salt keeps the result of this join.");

  private JoinAdvice() {}

  /** The best first: a placeholder key routed round, then settings, a broadcast, a salt. */
  static List<Fix> of(
      HotSpot spot,
      Join join,
      List<Reason> blockers,
      long smallestBytes,
      @Nullable HotKey hotKey,
      @Nullable PossibleSplit earlier) {
    Operator gatherer = gathererAfter(join);
    if (gatherer != null) {
      return List.of(wouldOnlyMove(gatherer));
    }
    if (spot.feeds(OperatorKind.STREAM_JOIN) || join.type() == JoinType.INTERNAL) {
      return List.of(NO_SALT);
    }
    boolean blocked = blockers.contains(Reason.UNSPLITTABLE_BLOCK);
    boolean unblocked =
        blocked && earlier != null && !spot.staysHotWith(earlier.blockLeftFor(spot));
    SplitSettings split =
        SplitSettings.after(unblocked ? earlier : null, spot, blockers, smallestBytes);
    Fix settings =
        settingsWouldSplit(spot, blockers) && (!blocked || unblocked)
            ? split.toFix(
                spot,
                unblocked
                    ? "The hot task of an earlier join wrote that map output, so split both. "
                    : "")
            : null;
    List<Fix> fixes =
        Stream.of(
                withSettings(RouteAround.of(spot, join, hotKey), settings, split),
                settings,
                dropRepartition(spot, join, blockers, split),
                distinctKeys(spot, join),
                blockers.contains(Reason.USER_REPARTITION) ? null : Broadcast.of(spot, join),
                SaltedJoin.of(spot, join, SaltedJoin.salts(spot), Map.of()))
            .filter(Objects::nonNull)
            .toList();
    return fixes.isEmpty() ? List.of(NO_SALT) : fixes;
  }

  /** Whether settings would split it as far as its map outputs allow, without moving the skew. */
  static boolean settingsWouldSplit(HotSpot spot, List<Reason> blockers) {
    Join join = spot.join();
    if (join == null || gathererAfter(join) != null) {
      return false;
    }
    Join vetoing =
        blockers.contains(Reason.EXTRA_SHUFFLE) ? Blockers.vetoingJoin(spot.stage(), join) : null;
    return (vetoing == null || gathererAfter(vetoing) == null)
        && SplitSettings.cure(
            blockers.stream().filter(reason -> reason != Reason.UNSPLITTABLE_BLOCK).toList());
  }

  /**
   * For a key that is heavy in rows or in matches: AQE goes by bytes, so only a salt spreads it.
   */
  static Fix salted(HotSpot spot, Join join, int salts, Map<String, String> needed) {
    Operator gatherer = gathererAfter(join);
    if (gatherer != null) {
      return wouldOnlyMove(gatherer);
    }
    Fix salt =
        spot.feeds(OperatorKind.STREAM_JOIN) ? null : SaltedJoin.of(spot, join, salts, needed);
    return Stream.of(distinctKeys(spot, join), salt)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(NO_SALT);
  }

  private static Fix wouldOnlyMove(Operator gatherer) {
    return Fix.manual(
        "Filter the hot key out, or handle it apart. Splitting or salting this join would only move the skew to the %s that follows, which needs each key's rows in one task too."
            .formatted(gatherer.name()));
  }

  /** The operator that would gather the hot key again after this join had spread it. */
  private static @Nullable Operator gathererAfter(Join join) {
    Operator next = KeyUsers.above(join.operator());
    Join nextJoin = Join.of(next);
    if (nextJoin != null) {
      Side side = nextJoin.sideOf(join.operator());
      return nextJoin.type().canSplit(side) && nextJoin.readsPlainShuffle(side.other())
          ? gathererAfter(nextJoin)
          : next;
    }
    if (next == null || next.kind() != OperatorKind.AGGREGATE) {
      return next;
    }
    Aggregate aggregate = Aggregate.of(next);
    return aggregate.shrinks() || aggregate.keys().size() > join.keys().size() ? null : next;
  }

  /** Routing round is the better cure, but at night the settings are the quicker one. */
  private static @Nullable Fix withSettings(
      @Nullable Fix route, @Nullable Fix settings, SplitSettings split) {
    if (route == null || settings == null) {
      return route;
    }
    return new Fix(
        route.technique(),
        route.summary() + " With no change of code, set " + split.spelled() + " instead.",
        settings.settings(),
        route.sql(),
        route.pyspark());
  }

  private static @Nullable Fix dropRepartition(
      HotSpot spot, Join join, List<Reason> blockers, SplitSettings split) {
    if (blockers.get(0) != Reason.USER_REPARTITION
        || !SplitSettings.cure(blockers.subList(1, blockers.size()))) {
      return null;
    }
    JoinCode code = new JoinCode(join);
    return code.replacing(spot.side(), JoinCode.named(JoinCode.input(spot.side())), false)
        .toFix(
            Fix.Technique.DROP_REPARTITION,
            "Remove the repartition before the join%s: the join shuffles by itself, and AQE can split that shuffle.%s"
                .formatted(
                    split.values().isEmpty() ? "" : " and set " + split.spelled(), code.legend()),
            split.values());
  }

  /** A semi or anti join asks only whether a key exists, and DISTINCT shrinks on the map side. */
  private static @Nullable Fix distinctKeys(HotSpot spot, Join join) {
    if (!join.type().returnsOnlyLeft() || spot.side() != Side.RIGHT || join.condition() != null) {
      return null;
    }
    List<String> columns =
        join.keysOn(Side.RIGHT).stream()
            .flatMap(
                key ->
                    Sql.isColumn(key)
                        ? Stream.of(key)
                        : PlanText.ATTRIBUTE.matcher(key).results().map(MatchResult::group))
            .map(column -> requireNonNull(Sql.of(column)))
            .distinct()
            .toList();

    JoinCode code = new JoinCode(join);
    Snippet keys =
        new Snippet(
            "(SELECT DISTINCT %s FROM right_input)".formatted(String.join(", ", columns)),
            "right_input.select(%s).distinct()".formatted(Sql.python(columns)));
    return code.replacing(Side.RIGHT, keys, false)
        .toFix(
            Fix.Technique.DISTINCT_KEYS,
            "Join to the right side's distinct keys: this join only asks whether a key is there."
                + code.legend());
  }
}
