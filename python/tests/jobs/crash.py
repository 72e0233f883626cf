"""A skewed job that crashes after it has stopped Spark."""

from pyspark.sql import SparkSession
from shop.tables import orders, with_customers

spark = SparkSession.builder.appName("crash").getOrCreate()
with_customers(orders(spark)).write.parquet("joined")
spark.stop()
raise KeyError("no such customer")
