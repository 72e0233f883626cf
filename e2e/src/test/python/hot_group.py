"""A PySpark job in which one group holds most rows, under each kind of Python function."""

import time
from typing import Iterable

import pandas as pd
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
rows = spark.range(0, 30_000, 1, 2).selectExpr(
    "IF(id % 10 < 7, 7, id % 100) AS customer", "sha2(string(id), 256) AS note"
)


def count_slowly(group: pd.DataFrame) -> pd.DataFrame:
    time.sleep(len(group) / 5000)
    return pd.DataFrame({"rows": [len(group)]})


def length(notes: Iterable[str]) -> int:
    return sum(1 for _ in notes)


spark.sparkContext.setJobDescription("pandas")
counts = rows.groupBy("customer").applyInPandas(count_slowly, "rows long").collect()
print("pandas:", sum(row.rows for row in counts))

spark.sparkContext.setJobDescription("rdd")
print("rdd:", sum(rows.rdd.map(tuple).groupByKey(8).mapValues(length).values().collect()))
