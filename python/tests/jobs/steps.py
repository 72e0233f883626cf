"""Each query has one step at fault. Its output is named after the comment on that step's line."""

import json
import re
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from shop.tables import orders, with_customers

spark = SparkSession.builder.appName("steps").getOrCreate()
big = orders(spark)
by_key = Window.partitionBy("k").orderBy("id")
seen = {}


def write(rows: DataFrame, name: str) -> None:
    rows.write.parquet(name.replace(" ", "_"))  # write
    plan = rows._jdf.queryExecution().executedPlan().toString()
    count = spark.read.parquet(name.replace(" ", "_")).count()
    seen[name] = [re.sub(r"(#|plan_id=)\d+", "", plan), count]


write(with_customers(big).where("id > 0"), "join in a helper")

spread = big.repartition(4, "k")  # repartition
write(spread.withColumn("w", F.col("v") % 7), "repartition")

before = big.withColumn("p", F.lag("v").over(by_key))  # window
write(before.where("id > 0"), "window")

lists = (
    big.where("id > 0")
    .groupBy("k")  # groupBy
    .agg(F.collect_list("v").alias("all"))
    .select("k", F.hash("all"))
)
write(lists, "groupBy")

totals = big.groupBy("k").agg(F.count("*").alias("n"))
shares = big.join(totals, "k")  # self join
write(shares.join(totals.select(F.col("n").alias("id")), "id", "left"), "self join")

big.createOrReplaceTempView("orders")
ranked = spark.sql("SELECT *, rank() OVER (PARTITION BY k ORDER BY v) AS r FROM orders")  # sql
write(ranked.drop("id"), "sql")

names = spark.range(97).toDF("k")
named = big.join(names, "k", "full")  # hidden column
write(named.select("v", names["k"]), "hidden column")

spark.sparkContext.setJobDescription("the job's own words")
cached = big.repartition(5, "k").cache()  # cached
cached.count()
write(big.repartition(5, "k"), "cache hit")

Path("seen.json").write_text(json.dumps(seen))
spark.stop()
