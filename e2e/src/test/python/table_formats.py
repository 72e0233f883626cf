"""Writes to Delta and Iceberg tables that are slow in known ways, each run again with its finding's fix.

Its argument is the format. For each case it prints "@" and JSON: the findings before and after, and
whether the table's rows were the same.
"""

import json
import sys
import time
import urllib.request
from typing import Any

from pasting import paste_pyspark
from pyspark.sql import SparkSession

FORMAT = sys.argv[1]
CATALOG = {"delta": "default", "iceberg": "lake.sales"}[FORMAT]
spark = SparkSession.builder.getOrCreate()
jvm: Any = spark._jvm
jvm.io.skewscope.workload.Functions.register(spark._jsparkSession)

# Seven in ten orders are of one country.
ORDERS = "SELECT id, IF(id % 10 < 7, 0, id % 12) AS country, sha2(string(id), 256) AS note FROM range(0, 24000, 1, 8)"
CREATE = f"CREATE TABLE {{table}} (id BIGINT, country BIGINT, note STRING) USING {FORMAT}"
PARTITIONED = CREATE + " PARTITIONED BY (country)"
FILL = "INSERT INTO {table} " + ORDERS
MERGE = f"""MERGE INTO {{table}} t USING ({ORDERS}) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET note = reverse(s.note) WHEN NOT MATCHED THEN INSERT *"""
MERGE_BY_HOT_KEY = """MERGE INTO {table} t USING (SELECT id AS country FROM range(0, 12, 1, 1)) s ON t.country = s.country
WHEN MATCHED THEN UPDATE SET note = reverse(t.note)"""
ONE_FILE = "INSERT INTO {table} SELECT /*+ COALESCE(1) */ * FROM (" + ORDERS + ")"
SLOW_UPDATE = "UPDATE {table} SET country = pause(170, country) + 1"
SMALL_FILES = [CREATE, "INSERT INTO {table} SELECT /*+ REPARTITION(500) */ * FROM (" + ORDERS + ")", "SELECT max(note || id) FROM {table}"]
# Both tables are partitioned by the join's key, so Spark shuffles neither.
PARTITIONED_JOIN = [
    "SET `spark.sql.iceberg.planning.preserve-data-grouping`=true",
    CREATE + " PARTITIONED BY (bucket(8, country)) TBLPROPERTIES ('write.distribution-mode' = 'none', 'read.split.target-size' = '131072')",
    FILL,
    CREATE.replace("{table}", "{table}_names") + " PARTITIONED BY (bucket(8, country))",
    "INSERT INTO {table}_names SELECT id, id, string(id) FROM range(12)",
    "SELECT sum(pause(300, o.id + n.id)) FROM {table} o JOIN {table}_names n ON o.country = n.country",
]

CASES = {
    "delta": {
        "merge into partitions": [PARTITIONED, FILL, MERGE],
        "merge by a hot key": [CREATE, FILL, MERGE_BY_HOT_KEY],
        "update of one file": [CREATE, ONE_FILE, SLOW_UPDATE],
        "partitioned write": [PARTITIONED, FILL],
        "clustered write": [CREATE + " CLUSTER BY (country)", FILL],
        "small files": SMALL_FILES,
    },
    "iceberg": {
        "partitioned write": [PARTITIONED, FILL],
        "clustered write": [CREATE, "ALTER TABLE {table} WRITE ORDERED BY country", FILL],
        "merge into partitions": [PARTITIONED + " TBLPROPERTIES ('write.spark.advisory-partition-size-bytes' = '131072')", FILL, "ALTER TABLE {table} UNSET TBLPROPERTIES ('write.spark.advisory-partition-size-bytes')", MERGE],
        "update of one file": [CREATE, ONE_FILE, SLOW_UPDATE],
        "small files": SMALL_FILES,
        "partitioned join": PARTITIONED_JOIN,
    },
}[FORMAT]


def run(name: str, statements: list[str], cures: list[str]) -> tuple[list[Any], object]:
    table = f"{CATALOG}.{name.replace(' ', '_')}"
    spark.sparkContext.setJobDescription("setup")
    if cures and statements[-1].startswith("SELECT"):
        table = table.removesuffix("_again")
    else:
        for statement in statements[:-1]:
            spark.sql(statement.format(table=table))
    started = ""

    def query(left: list[str]) -> None:
        nonlocal started
        if left:
            paste_pyspark(left[0], {"spark": spark}, lambda _: query(left[1:]))
            return
        spark.sparkContext.setJobDescription(name)
        started = report()["application"]["asOf"]
        spark.sql(statements[-1].format(table=table)).collect()

    query(cures)
    # Delta gives its jobs descriptions of its own.
    findings = [one for one in report()["findings"] if one["lastSeenAt"] > started and one["kind"] != "handled_skew"]
    spark.sparkContext.setJobDescription("setup")
    return findings, spark.sql(f"SELECT count(*), bit_xor(xxhash64(id, country, note)) FROM {table}").collect()


def report() -> Any:
    time.sleep(0.7)
    with urllib.request.urlopen(f"http://127.0.0.1:{spark.conf.get('spark.skewscope.port')}/report.json") as answer:
        return json.load(answer)


def names(findings: list[Any]) -> list[str]:
    return [f"{one['kind']}/{one['reason']}" for one in findings]


# Each has a join whose hot side AQE leaves whole, and runs with the extension and without.
BY_COUNTRY = "(SELECT id % 12 AS country, count(*) AS n FROM range(0, 1200, 1, 2) GROUP BY 1)"
SKEWED_JOINS = {
    "insert": [CREATE, f"INSERT INTO {{table}} SELECT o.id + c.n, o.country, o.note FROM ({ORDERS}) o JOIN {BY_COUNTRY} c ON o.country = c.country"],
    "partitioned insert": [PARTITIONED, f"INSERT INTO {{table}} SELECT o.id + c.n, o.country, o.note FROM ({ORDERS}) o JOIN {BY_COUNTRY} c ON o.country = c.country"],
    "merge": [CREATE, FILL, MERGE_BY_HOT_KEY],
}

for case, steps in SKEWED_JOINS.items():
    tables = []
    for enabled in ("false", "true"):
        spark.conf.set("spark.skewscope.extension.enabled", enabled)
        began = report()["application"]["asOf"]
        tables.append(run(f"{case} {enabled}", steps, [])[1])
    cured = any(one["reason"] == "cured" and one["lastSeenAt"] > began for one in report()["findings"])
    print("@" + json.dumps({"case": f"{case} with the extension", "same": tables[0] == tables[1], "cured": cured}), flush=True)

spark.conf.set("spark.skewscope.extension.enabled", "false")
for case, steps in CASES.items():
    before, rows = run(case, steps, [])
    fixes = [one["fix"] for one in before if one["fix"]["pyspark"]]
    result: dict[str, object] = {"case": case, "before": names(before), "advice": " ".join(one["fix"]["summary"] for one in before)}
    result["why"] = " ".join(one["explanation"] for one in before)
    if fixes:
        after, rows_after = run(case + " again", steps, [fix["pyspark"] for fix in fixes])
        result |= {"after": names(after), "same": rows == rows_after}
    print("@" + json.dumps(result), flush=True)
