from pyspark.sql import DataFrame, SparkSession


def orders(spark: SparkSession) -> DataFrame:
    return spark.range(0, 150_000, 1, 2).selectExpr("id", "if(id % 10 < 8, 42, id % 97) AS k", "xxhash64(id) AS v")


def with_customers(rows: DataFrame) -> DataFrame:
    return rows.join(rows.sparkSession.range(97).toDF("k"), "k", "left")  # join in a helper
