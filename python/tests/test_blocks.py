"""Blocks and tests, in a session that was started without the agent."""

from __future__ import annotations

import linecache
import sys
from typing import Iterator

import pytest
from pyspark.sql import DataFrame, SparkSession
from running import JOBS, line_of

import skewscope

sys.path.insert(0, str(JOBS))
from shop.tables import orders, with_customers

JOIN = line_of(JOBS / "shop/tables.py", "join in a helper")


@pytest.fixture(scope="module")
def spark() -> Iterator[SparkSession]:
    with SparkSession.builder.appName("blocks").getOrCreate() as session:
        session.range(1).count()
        yield session


def join(spark: SparkSession) -> None:
    with_customers(orders(spark)).write.format("noop").mode("overwrite").save()


def skew(report: skewscope.Report) -> list[skewscope.Finding]:
    return [finding for finding in report.findings if finding.kind == "unhandled_skew"]


def test_a_block_has_only_its_own_occurrences(spark: SparkSession) -> None:
    for _ in range(2):
        with skewscope.watch() as block:
            join(spark)
        assert [(one.call_site, one.occurrences, one.keys) for one in skew(block.report)] == [(JOIN, 1, ["k"])]
        assert block.report.time["work"] > 0
    with skewscope.watch() as healthy:
        spark.range(10).count()
    assert skew(healthy.report) == []
    assert skew(skewscope.report())[0].occurrences >= 2
    assert JOIN in set(block.report.to_pandas()["call_site"])


def test_hot_keys_can_be_asked_for_after_a_garbage_collection(spark: SparkSession) -> None:
    with skewscope.watch() as block:
        join(spark)
    spark.sparkContext._jvm.System.gc()  # type: ignore[union-attr]
    spark.range(10).count()
    (finding,) = skew(block.report)
    hottest = finding.hot_keys()[0]
    assert hottest.value == "42"
    assert hottest.share > 0.9


def test_a_test_fails_with_its_finding(spark: SparkSession) -> None:
    def slow_hot_key() -> None:
        sleep = "reflect('java.lang.Thread', 'sleep', cast(if(k = 42 AND id % 1000 = 0, 20, 0) AS long))"
        with_customers(orders(spark)).selectExpr("v", sleep).write.format("noop").mode("overwrite").save()

    with pytest.raises(AssertionError, match=f"(?s)cost more than .*unhandled_skew/.* at {JOIN}.*Why: .*Fix: "):
        skewscope.fail_on_findings(above_seconds=0)(slow_hot_key)()
    with skewscope.fail_on_findings(above_seconds=3600):
        join(spark)


def test_a_test_that_ran_nothing_does_not_pass(spark: SparkSession) -> None:
    with pytest.raises(AssertionError, match="nothing was checked"), skewscope.fail_on_findings(above_seconds=1):
        with_customers(orders(spark))


@pytest.mark.long
def test_too_few_tasks_have_the_line_of_the_step_that_made_them(spark: SparkSession) -> None:
    def line_of_finding(rows: DataFrame) -> str:
        with skewscope.watch() as block:
            rows.selectExpr("reflect('java.lang.Thread', 'sleep', 250 + id * 0)").write.format("noop").mode("overwrite").save()
        (finding,) = [one for one in block.report.findings if one.kind == "too_few_tasks"]
        return linecache.getline(__file__, int(finding.call_site.rpartition(":")[2])).strip()

    session = spark.newSession()
    session.conf.set("spark.skewscope.straggler.minDelay", "1s")
    session.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "true")
    rows = session.range(0, 16, 1, 8)
    merged = rows.selectExpr("id % 100 AS id").dropDuplicates()
    assert line_of_finding(rows.coalesce(1)).startswith("assert line_of_finding(rows.coalesce(1))")
    assert line_of_finding(merged).startswith("merged =")


def test_a_call_site_that_the_job_has_set_stays(spark: SparkSession) -> None:
    spark.sparkContext.setLocalProperty("callSite.short", "mine")
    with skewscope.watch() as block:
        join(spark)
    spark.sparkContext._jsc.clearCallSite()
    assert skew(block.report)[0].fields["description"] == "mine"


def test_a_block_may_start_and_stop_its_own_session(spark: SparkSession) -> None:
    spark.stop()
    with skewscope.watch() as block, SparkSession.builder.getOrCreate() as own:
        join(own)
    assert [one.call_site for one in skew(block.report)] == [JOIN]
