"""Three users of one Spark Connect server, who run the same query at once, each under own settings."""

import sys
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import SparkSession

SERVER, ROUNDS = sys.argv[1], int(sys.argv[2])
USERS = {
    "sales": {"pipeline": "sales", "label.team": "growth", "skew.threshold": "32k", "sla.query": "10ms"},
    # Spark hides a value with "url" in it from a query's start event.
    "ads": {"pipeline": "ads-hourly", "sla.query": "1h"},
    "visitor": {},
}
QUERY = """
SELECT count(*) AS rows, max(concat(l.note, r.name)) AS only_of_{user}
FROM (SELECT IF(id % 10 < 7, 7, id) AS k, sha2(string(id), 256) AS note FROM range(0, 30000, 1, 2)) l
LEFT JOIN (SELECT id AS key_of_{user}, md5(string(id)) AS name FROM range(0, 1000, 1, 2)) r ON l.k = key_of_{user}
"""


def work(user: str) -> str:
    spark = SparkSession.builder.remote(f"{SERVER}/;user_id={user}").create()
    for name, value in USERS[user].items():
        spark.conf.set(f"spark.skewscope.{name}", value)
    counts = {spark.sql(QUERY.format(user=user)).collect()[0].rows for _ in range(ROUNDS)}
    spark.stop()
    return f"{user}: {counts}"


with ThreadPoolExecutor(len(USERS)) as pool:
    print(*pool.map(work, USERS), sep="\n")
