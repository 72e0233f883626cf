from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import pytest
from running import JOBS, launch, line_of, run, stored

STEPS = JOBS / "steps.py"


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("steps")
    result = launch(folder, STEPS)
    assert result.returncode == 0, result.stderr
    return folder


def skew(report: Any) -> list[Any]:
    return [finding for finding in report["findings"] if finding["kind"] == "unhandled_skew"]


@pytest.mark.parametrize("step", ["join in a helper", "repartition", "window", "groupBy", "self join", "sql", "hidden column"])
def test_a_finding_has_the_line_of_its_step(folder: Path, step: str) -> None:
    output = "/" + step.replace(" ", "_")
    lines = {one["where"]["callSite"] for one in skew(stored(folder)) if (one["where"]["writes"] or "").endswith(output)}
    assert lines == {line_of(JOBS / "shop/tables.py" if "helper" in step else STEPS, step)}


def test_a_cached_step_has_its_line_and_the_jobs_description_stays(folder: Path) -> None:
    lines = [one["where"]["callSite"] for one in skew(stored(folder)) if one["description"] == "the job's own words"]
    assert line_of(STEPS, "cached") in lines


def test_stages_are_named_after_the_jobs_calls(folder: Path) -> None:
    report = stored(folder)
    names = {stage["description"] for stage in report["stages"]}
    assert f"parquet at {line_of(STEPS, 'write')}" in names
    assert [name for name in names if " at steps.py:" not in name] == ["the job's own words"]
    assert report["application"]["state"] == "succeeded"
    assert report["health"]["problems"] == []


@pytest.mark.long
def test_no_plan_cache_hit_or_result_changes(folder: Path, tmp_path: Path) -> None:
    assert run(tmp_path, sys.executable, STEPS).returncode == 0
    without = json.loads((tmp_path / "seen.json").read_text())
    assert "InMemoryTableScan" in without["cache hit"][0]
    assert json.loads((folder / "seen.json").read_text()) == without


@pytest.mark.long
def test_a_run_matches_an_earlier_one_whose_lines_have_moved(folder: Path, tmp_path: Path) -> None:
    shutil.copytree(JOBS, tmp_path / "jobs")
    (tmp_path / "jobs/steps.py").write_text("\n" * 100 + STEPS.read_text())
    first = stored(folder)
    # In the same folder, since the paths of its outputs are a part of a job's identity.
    for output in folder.iterdir():
        if output.is_dir() and output.name != "reports":
            shutil.rmtree(output)
    assert (
        run(
            folder, sys.executable, "-m", "skewscope", f"--conf=spark.skewscope.dir={tmp_path}/reports", tmp_path / "jobs/steps.py"
        ).returncode
        == 0
    )
    second = stored(tmp_path)
    assert {one["id"] for one in skew(second)} == {one["id"] for one in skew(first)}
    assert {one["fingerprint"] for one in second["stages"]} == {one["fingerprint"] for one in first["stages"]}
