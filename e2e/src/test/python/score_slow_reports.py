"""Runs the cases of slow_reports.py, each in its own spark-submit, and scores the reports that the agent stores.

A case is right if both of these hold, and right in part if one does. Only right counts.

1. The largest cause in the run's account is one that the case names.
2. If the case names findings, the report's first finding is one of them. If it names a query, there is no warning, and the
   queries of that description hold more than half of the time of all queries.

Findings of the kinds handled_skew and file_layout are passed over unless the case names one, since small data invites them.
"""

import argparse
import json
import linecache
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pyspark
import slow_reports
from slow_reports import CASES, Answer

Json = dict[str, Any]

PROJECT = Path(__file__).resolve().parents[4]
SPARK = Path(pyspark.__file__).parent
ASIDES = ("handled_skew", "file_layout")
MARKS = ("wrong", "in part", "right")


def name_of(finding: Json) -> str:
    return f"{finding['kind']}/{finding['reason']}"


def mark(right: Answer, report: Json) -> str:
    leads = bool(report["time"]) and max(report["time"], key=lambda spent: spent["seconds"])["cause"] in right.causes
    findings = [one for one in report["findings"] if one["kind"] not in ASIDES or name_of(one) in right.findings]
    if right.findings:
        explained = bool(findings) and name_of(findings[0]) in right.findings
    else:
        total = sum(query["seconds"] for query in report["queries"])
        named = sum(query["seconds"] for query in report["queries"] if right.query in query["description"])
        explained = named > total / 2 and all(one["severity"] != "warning" for one in findings)
    return MARKS[leads + explained]


def submit(name: str, folder: Path, stand_ins: Path, agent: bool, lines: bool) -> bool:
    (folder / "logs").mkdir(parents=True)
    settings = {
        "driver.memory": "2g",
        "driver.host": "127.0.0.1",
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
        "eventLog.enabled": "true",
        "eventLog.rolling.enabled": "false",
        "eventLog.dir": str(folder / "logs"),
    }
    class_path = [stand_ins]
    if agent:
        settings |= {"extraListeners": "io.skewscope.SkewListener", "skewscope.bind": "127.0.0.1", "skewscope.dir": str(folder / "reports")}
        class_path.append(PROJECT / "agent/target/skewscope-agent.jar")
    command = [
        str(SPARK / "bin/spark-submit"),
        *[f"--conf=spark.{key}={value}" for key, value in settings.items()],
        f"--driver-class-path={os.pathsep.join(map(str, class_path))}",
        f"--driver-java-options=-XX:+UseParallelGC -Dlog4j2.configurationFile=file:{PROJECT}/src/scenarios/common/log4j2.properties",
        slow_reports.__file__,
        name,
    ]
    environment = os.environ | {
        "SPARK_HOME": str(SPARK),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
    }
    if lines:
        environment |= {"PYSPARK_SUBMIT_ARGS": shlex.join([*command[1:-2], "pyspark-shell"]), "PYTHONPATH": str(class_path[-1])}
        command = [sys.executable, "-m", "skewscope", *command[-2:]]
    with (folder / "spark.log").open("w") as log:
        return subprocess.run(command, cwd=folder, env=environment, stdout=log, stderr=log, check=False).returncode == 0


def verdict(folder: Path) -> str:
    summaries = re.findall(r"Skewscope summary: (.*)", (folder / "spark.log").read_text(errors="replace"))
    return summaries[-1] if summaries else "none in the driver's log"


def score(name: str, folder: Path) -> str:
    stored = next((folder / "reports").rglob("*.json"), None)
    if not stored:
        return "no report"
    report = json.loads(stored.read_text())
    account = ", ".join(f"{spent['cause']} {spent['seconds']:.1f} s" for spent in report["time"])
    findings = ", ".join(f"{name_of(one)} ({one['severity']})" for one in report["findings"])
    print(f"  verdict:  {verdict(folder)}\n  account:  {account}\n  findings: {findings or 'none'}")
    for finding in report["findings"]:
        if place := re.match(r"slow_reports.py:(\d+)", finding["where"]["callSite"]):
            source = linecache.getline(slow_reports.__file__, int(place[1])).strip()
            print(f"  line:     {name_of(finding)} of {finding['where']['operator']} at {place[0]}: {source}")
    return mark(CASES[name].right, report)


def main() -> None:
    parser = argparse.ArgumentParser(prog="slow-reports", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--lines", action="store_true", help="run the jobs under python -m skewscope, and print each finding's line")
    way.add_argument("--without-agent", action="store_true", help="only run the jobs, and keep their event logs")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the cases to run; all by default")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in CASES]:
        parser.error(f"there is no case {', '.join(unknown)}; there are {', '.join(CASES)}")
    names = list(dict.fromkeys(arguments.names or CASES))
    agent = not arguments.without_agent
    if agent:
        subprocess.run([PROJECT / "skewscope", "--version"], stdout=sys.stderr, check=True)

    (PROJECT / "target/accuracy").mkdir(parents=True, exist_ok=True)
    runs = Path(tempfile.mkdtemp(prefix="slow-reports-", dir=PROJECT / "target/accuracy"))
    print(f"The runs, with their reports and event logs, are in {runs}", file=sys.stderr)
    sources = (PROJECT / "e2e/src/test/resources/stand-ins").glob("*.java")
    subprocess.run(["javac", "-proc:none", "-cp", SPARK / "jars/*", "-d", runs / "stand-ins", *sources], check=True)

    results: dict[str, str] = {}
    for name in names:
        case = CASES[name]
        expected = " or ".join(case.right.findings) or f'no warning, in query "{case.right.query}"'
        print(f"{name}: {case.trouble}\n  source:   {case.source}\n  expected: {' or '.join(case.right.causes)}; {expected}", flush=True)
        if not submit(name, runs / name, runs / "stand-ins", agent, arguments.lines):
            results[name] = "job failed"
        else:
            results[name] = score(name, runs / name) if agent else "ran"
        print(f"  result:   {results[name]}\n", flush=True)

    for title, group in (
        ("All cases", names),
        ("Cases with a finding", [name for name in names if CASES[name].right.findings]),
        ("Cases of general tuning", [name for name in names if not CASES[name].right.findings]),
    ):
        if counts := Counter(results[name] for name in group):
            print(f"{title} ({len(group)}): {', '.join(f'{count} {result}' for result, count in counts.most_common())}")
    if {"job failed", "no report"} & set(results.values()):
        sys.exit("A case could not be scored; see its spark.log.")


if __name__ == "__main__":
    main()
