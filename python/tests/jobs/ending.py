"""Uses Spark, and then ends in the way that its argument names. With "attach" after that, it attaches the agent itself."""

import contextlib
import os
import signal
import sys
import threading
import time

from pyspark.sql import SparkSession

if "attach" in sys.argv:
    import skewscope

    skewscope.attach({"spark.skewscope.dir": os.path.abspath("reports")})

how = sys.argv[1]
spark = SparkSession.builder.appName("ending").getOrCreate()


def signal_during_a_query() -> None:
    def wait_and_send() -> None:
        while not spark.sparkContext.statusTracker().getActiveStageIds():
            time.sleep(0.05)
        os.killpg(0, signal.SIGTERM) if how == "group signal" else os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait_and_send, daemon=True).start()
    spark.range(0, 1, 1, 1).selectExpr("reflect('java.lang.Thread', 'sleep', 600000 + id)").write.format("noop").mode("append").save()


if how == "crash after stop":
    spark.stop()
    raise KeyError("no such customer")
if how == "failed query":
    spark.range(1).selectExpr("raise_error('bad row')").collect()
elif how == "exit":
    sys.exit(3)
elif how == "caught exit":
    with contextlib.suppress(SystemExit):
        sys.exit(0)
    raise SystemExit(4)
elif how in ("signal", "group signal"):
    signal_during_a_query()
elif how == "handled signal":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    signal_during_a_query()
elif how == "interrupt":
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(600)
elif how == "kill":
    os.kill(os.getpid(), signal.SIGKILL)
