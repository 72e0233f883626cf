"""Prints each finding beside the source line that it names, for a reader to judge.

Arguments: the skewscope command, the first seed and the number of generated pipelines. The public reports of slow stages follow
those. Its own lines begin with "@".
"""

import linecache
import sys
from pathlib import Path

from measure_plans import run
from measure_reports import CASES
from paired_runs import Json, Work, application, timed
from slow_pipelines import pipeline, write_inputs

sys.path.append(str(Path(sys.argv[1]).parent / "agent/target/skewscope-agent.jar"))
import skewscope


def show(query: str | None, finding: Json) -> None:
    where = finding["where"]
    file, _, number = where["callSite"].partition(",")[0].rpartition(":")
    source = linecache.getline(str(Path(__file__).with_name(file)), int(number)).strip() if file else ""
    print(f"@{query} | {finding['kind']}/{finding['reason']} | {where['operator']} | {where['callSite']} | {source}", flush=True)


skewscope.attach()
with application("calibration", 2) as app:
    work = Work(app.spark)
    write_inputs(app.spark)
for seed in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
    job = pipeline(seed, work)
    names = {query.output: query.name for query in job.queries}
    for finding in run(f"run-{seed}", job, []).report["findings"]:
        show(names.get(Path(finding["where"]["writes"] or "").name), finding)
for case in CASES:
    with application(case.job.__name__, 4, {"spark.sql.adaptive.coalescePartitions.minPartitionSize": "64k"}) as app:
        timed(case.job(app.spark), case.trouble)
    for finding in app.report()["findings"]:
        show(case.job.__name__, finding)
