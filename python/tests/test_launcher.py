"""Without Spark: a job cannot tell `python -m skewscope` from `python`."""

from __future__ import annotations

import sys
from pathlib import Path

import pytest
from running import run

JOBS = {
    "surroundings": "import sys, __main__\nprint(sys.argv, sys.path, __name__, __file__, __package__, sorted(vars(__main__)))",
    "no future import": "def f(x: int): pass\nprint(f.__annotations__)",
    "pickling": "import pickle, atexit\nclass A: pass\natexit.register(lambda: print(pickle.dumps(A())))",
    "exception": "def f(): raise KeyError('k')\ntry: f()\nexcept KeyError as e: raise ValueError('v') from e",
    "own hook": "import sys, traceback\nsys.excepthook = lambda *e: print(traceback.format_exception(*e))\n1 / 0",
    "syntax error": "def (",
    "exit code": "import sys\nsys.exit(3)",
    "exit message": "raise SystemExit('no input')",
    "interrupt": "raise KeyboardInterrupt",
    "signal": "import os, signal, time\nos.kill(os.getpid(), signal.SIGTERM)\ntime.sleep(600)",
    "handlers": "from signal import *\nprint(getsignal(SIGTERM), signal(SIGTERM, print), signal(SIGTERM, SIG_DFL), getsignal(SIGHUP))",
    "child": "from multiprocessing import get_context\nfrom signal import pause\nfork = get_context('fork')\nready = fork.Event()\n"
    "child = fork.Process(target=lambda: (ready.set(), pause()))\nchild.start()\nready.wait()\nchild.terminate()\nchild.join()\n"
    "print(child.exitcode)",
}


def assert_alike(folder: Path, *job: str) -> None:
    plain = run(folder, sys.executable, *job)
    ours = run(folder, sys.executable, "-m", "skewscope", *job)
    assert plain.stdout or plain.returncode
    assert (ours.returncode, ours.stdout, ours.stderr) == (plain.returncode, plain.stdout, plain.stderr)


@pytest.mark.parametrize("name", JOBS)
def test_a_script_runs_as_without_us(tmp_path: Path, name: str) -> None:
    (tmp_path / "my jobs").mkdir()
    (tmp_path / "my jobs/job.py").write_text(JOBS[name])
    assert_alike(tmp_path, "my jobs/job.py", "--conf", "a b", "-h")


@pytest.mark.parametrize("name", ["surroundings", "exception"])
@pytest.mark.parametrize("job", [["-m", "etl"], ["etl"]])
def test_so_does_a_module_or_a_folder(tmp_path: Path, name: str, job: list[str]) -> None:
    (tmp_path / "etl").mkdir()
    (tmp_path / "etl/__main__.py").write_text(JOBS[name])
    assert_alike(tmp_path, *job, "today")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name the job to run"),
        (["missing.py"], "missing.py: No such file"),
        (["--conf"], "--conf needs KEY=VALUE"),
        (["--conf=spark.driver.memory=4g", "job.py"], "spark.driver.memory does not begin with spark.skewscope"),
    ],
)
def test_a_mistake_is_named(tmp_path: Path, words: list[str], message: str) -> None:
    result = run(tmp_path, sys.executable, "-m", "skewscope", *words)
    assert result.returncode == 2
    assert message in result.stderr.splitlines()[0]
