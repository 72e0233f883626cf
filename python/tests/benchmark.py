"""What the lines cost a job of tiny queries. Both sides have the agent, and take turns in one session."""

from __future__ import annotations

import random
import statistics
import sys
import time
from typing import Any

from py4j.java_gateway import JavaMember
from pyspark.sql import GroupedData, SparkSession
from pyspark.sql import functions as F

import skewscope

QUERIES = 2500
TURN = 2

builder = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1").config("spark.skewscope.port", "-1")
spark = builder.config("spark.ui.enabled", "false").getOrCreate()
HOOKED = [(JavaMember, "__call__"), (type(spark.range(1)), "__init__"), (GroupedData, "__init__")]


def methods() -> list[Any]:
    return [vars(owner)[name] for owner, name in HOOKED]


def turn(side: list[Any]) -> float:
    spark.sparkContext._jsc.clearCallSite()
    for (owner, name), method in zip(HOOKED, side):
        setattr(owner, name, method)
    start = time.perf_counter()
    spark.sql("SELECT id * 2 AS twice FROM range(0, 10, 1, 2) WHERE id % 2 = 0").collect()
    spark.range(0, 10, 1, 2).where(F.col("id") % 2 == 0).selectExpr("id * 2 AS twice").write.format("noop").mode("append").save()
    return time.perf_counter() - start


without = methods()
skewscope.attach()
with_lines = methods()
assert all(before is not after for before, after in zip(without, with_lines))
for _ in range(150):
    turn(without), turn(with_lines)
extra, plain = [], []
for _ in range(QUERIES // TURN):
    seconds = {side is with_lines: turn(side) for side in random.sample([without, with_lines], 2)}
    extra.append(seconds[True] - seconds[False])
    plain.append(seconds[False])
mean = statistics.fmean(plain)
error = 1.96 * statistics.stdev(extra) / len(extra) ** 0.5
print(f"PySpark {spark.version}, Python {sys.version.split()[0]}: {QUERIES} queries of {1000 * mean / TURN:.1f} ms each.")
print(f"With lines they took {statistics.fmean(extra) / mean:+.2%} ± {error / mean:.2%} (95%).")
print(f"The median of the differences is {statistics.median(extra) / statistics.median(plain):+.2%} of the median turn.")
