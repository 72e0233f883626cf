"""Runs a job in a process of its own."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
JOBS = Path(__file__).parent / "jobs"
AGENT_JAR = PROJECT / "agent/target/skewscope-agent.jar"


def run(folder: Path, *command: object, **variables: str) -> subprocess.CompletedProcess[str]:
    """Returns when the process has ended. Pipes would also wait for its JVM, which inherits them."""
    with open(folder / "out", "w") as out, open(folder / "err", "w") as err:
        words = [str(word) for word in command]
        environment = {**os.environ, **variables}
        code = subprocess.call(words, cwd=folder, env=environment, stdout=out, stderr=err, timeout=300, start_new_session=True)
    return subprocess.CompletedProcess(words, code, (folder / "out").read_text(), (folder / "err").read_text())


def launch(folder: Path, *job: object, python: object = sys.executable, **variables: str) -> subprocess.CompletedProcess[str]:
    return run(folder, python, "-m", "skewscope", "--conf", f"spark.skewscope.dir={folder}/reports", *job, **variables)


def stored(folder: Path) -> Any:
    (path,) = folder.glob("reports/*/*.json")
    return json.loads(path.read_text())


def line_of(path: Path, comment: str) -> str:
    """The file and line that end with this comment, as a finding names them."""
    (number,) = [number for number, line in enumerate(path.read_text().splitlines(), 1) if line.endswith(f"# {comment}")]
    return f"{path.relative_to(JOBS)}:{number}"
