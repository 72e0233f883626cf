"""PythonPackageIT runs these tests with the agent's jar and one PySpark on PYTHONPATH."""

from __future__ import annotations

import os
import shlex

import pytest

SMALL_SCALE = {
    "spark.master": "local[4]",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.skewscope.port": "-1",
    "spark.skewscope.skew.threshold": "512k",
    "spark.sql.shuffle.partitions": "8",
    "spark.sql.adaptive.coalescePartitions.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "long: runs only in the soak")
    options = [word for key, value in SMALL_SCALE.items() for word in ("--conf", f"{key}={value}")]
    os.environ.update(PYSPARK_SUBMIT_ARGS=shlex.join([*options, "pyspark-shell"]), SPARK_LOCAL_IP="127.0.0.1")
