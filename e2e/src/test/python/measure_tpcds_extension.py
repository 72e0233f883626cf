"""Runs the TPC-DS queries over planted skew, with the extension and without, and compares their rows.

Arguments: the skewscope command, the first query's number and the step to the next.
"""

import math
import sys
from collections import Counter
from pathlib import Path

import tpcds
from paired_runs import application
from pyspark.sql import Row, SparkSession

SETTINGS = {
    "spark.sql.extensions": "io.skewscope.SkewExtension",
    "spark.extraListeners": "io.skewscope.testjobs.extension.Announcer",
    "spark.eventLog.compress": "false",
    # With so few rows, one query divides by zero.
    "spark.sql.ansi.enabled": "false",
    "spark.sql.shuffle.partitions": "8",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "8k",
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "256m",
    "spark.sql.files.minPartitionNum": "8",
    "spark.sql.files.openCostInBytes": "64k",
    "spark.skewscope.skew.threshold": "1k",
    "spark.skewscope.skew.factor": "1.3",
}


def run(spark: SparkSession, number: int, with_extension: bool) -> list[Row]:
    spark.conf.set("spark.skewscope.extension.enabled", str(with_extension))
    return sorted(spark.sql(tpcds.query(spark, number)).collect(), key=str)


def verdict(without: list[Row], with_it: list[Row]) -> str:
    if without == with_it:
        return "the same rows" if without else "no rows either way"
    close = len(without) == len(with_it) and all(
        a == b or (isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, rel_tol=1e-12))
        for before, after in zip(without, with_it)
        for a, b in zip(before, after)
    )
    return "the same but for a double's last digits" if close else "other rows"


def main(command: str, first: int, step: int) -> None:
    tally: Counter[str] = Counter()
    with application("tpcds", 4, SETTINGS) as app:
        spark = app.spark
        for table in tpcds.tables(spark, Path(command).parent / ".cache"):
            spark.read.parquet(str(table)).createTempView(table.stem)
        for number in range(first, 100, step):
            result = verdict(run(spark, number, False), run(spark, number, True))
            tally[result] += 1
            print(f"@query {number}: {result}", flush=True)
    print(f"@{dict(tally)}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
