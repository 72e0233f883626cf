from __future__ import annotations

import gzip
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Iterator

import pytest
from running import JOBS, launch, run, stored

long = pytest.mark.long


class Gateway(HTTPServer):
    """Stands in for a Pushgateway, and keeps the latest push of a run's end."""

    latest = ""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class Push(BaseHTTPRequestHandler):
    server: Gateway

    def do_PUT(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        text = (gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body).decode()
        if "skewscope_application_end_timestamp_seconds{" in text:
            self.server.latest = text
        self.send_response(200)
        self.end_headers()

    do_POST = do_GET = do_DELETE = do_PUT


@pytest.fixture
def gateway() -> Iterator[Gateway]:
    with Gateway(("127.0.0.1", 0), Push) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("how", "code", "state", "words"),
    [
        ("signal", -15, "failed", "killed by SIGTERM. Spark was still at work."),
        pytest.param("return", 0, "succeeded", "exited with code 0", marks=long),
        pytest.param("crash after stop", 1, "failed", "KeyError: 'no such customer'", marks=long),
        pytest.param("failed query", 1, "failed", "bad row", marks=long),
        pytest.param("exit", 3, "failed", "exited with code 3", marks=long),
        pytest.param("caught exit", 4, "failed", "exited with code 4", marks=long),
        pytest.param("handled signal", 0, "succeeded", "exited with code 0", marks=long),
        pytest.param("group signal", -15, "failed", "killed by SIGTERM", marks=long),
        pytest.param("interrupt", -2, "failed", "killed by SIGINT", marks=long),
    ],
)
def test_the_outcome_is_stored_and_pushed_before_python_ends(
    tmp_path: Path, gateway: Gateway, how: str, code: int, state: str, words: str
) -> None:
    result = launch(tmp_path, "--conf", f"spark.skewscope.pushgateway.url={gateway.url}", JOBS / "ending.py", how)
    assert re.search(f'^skewscope_application_end_timestamp_seconds{{.*outcome="{state}"', gateway.latest, re.MULTILINE)
    application = stored(tmp_path)["application"]
    assert (result.returncode, application["state"]) == (code, state), result.stderr
    assert result.stderr.count(f"Skewscope summary: ending {state}.") == 1
    assert words in application["ending"]["explanation"]


@pytest.mark.parametrize(
    ("how", "code", "state"),
    [
        ("exit", 3, "failed"),
        pytest.param("return", 0, "succeeded", marks=long),
        pytest.param("crash after stop", 1, "failed", marks=long),
        pytest.param("signal", -15, "failed", marks=long),
        pytest.param("caught exit", 4, "unknown", marks=long),
    ],
)
def test_one_call_in_the_job_does_the_same(tmp_path: Path, how: str, code: int, state: str) -> None:
    result = run(tmp_path, sys.executable, JOBS / "ending.py", how, "attach")
    assert (result.returncode, stored(tmp_path)["application"]["state"]) == (code, state), result.stderr


@long
def test_a_killed_python_has_not_succeeded_though_its_jvm_exits_with_0(tmp_path: Path) -> None:
    assert launch(tmp_path, JOBS / "ending.py", "kill").returncode == -9
    for _ in range(600):
        if list(tmp_path.glob("reports/*/*.json")) and stored(tmp_path)["application"]["state"] != "running":
            break
        time.sleep(0.1)
    assert stored(tmp_path)["application"]["state"] == "unknown"
