"""The ways in, and what is said where there is none."""

from __future__ import annotations

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from running import AGENT_JAR, JOBS, PROJECT, launch, line_of, run, stored

long = pytest.mark.long

COUNT = "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\nprint(spark.range(7).count())\n"
SKEWED_JOIN = """
from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.sql.extensions", "its.Own").getOrCreate()
orders = spark.range(0, 150_000, 1, 8).selectExpr("if(id % 10 < 8, 42, id % 97) AS id", "xxhash64(id) AS v")
orders.join(spark.range(970).selectExpr("id % 97 AS id").groupBy("id").count(), "id").write.parquet("joined")
print(spark.sparkContext.getConf().get("spark.sql.extensions"))
"""
ONLY_PYSPARK = os.pathsep.join(path for path in os.environ["PYTHONPATH"].split(os.pathsep) if path.endswith(".zip"))


def said(stderr: str) -> list[str]:
    return [line for line in stderr.splitlines() if line.startswith("Skewscope:")]


def assert_names_the_line_and_the_crash(folder: Path) -> None:
    report = stored(folder)
    lines = [one["where"]["callSite"] for one in report["findings"] if one["kind"] == "unhandled_skew"]
    assert lines == [line_of(JOBS / "shop/tables.py", "join in a helper")]
    assert report["application"]["state"] == "failed"


def test_the_extension_cures_an_unedited_job(tmp_path: Path) -> None:
    (tmp_path / "job.py").write_text(SKEWED_JOIN)
    result = launch(tmp_path, "--conf", "spark.sql.extensions=io.skewscope.SkewExtension", "job.py")

    assert result.stdout == "its.Own,io.skewscope.SkewExtension\n"
    skew = [one["reason"] for one in stored(tmp_path)["findings"] if one["kind"].endswith("handled_skew")]
    assert skew == ["cured"]


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=long)])
def test_pip_installs_the_agent_and_the_command(tmp_path: Path, source: str) -> None:
    def do(*command: object) -> str:
        result = run(tmp_path, *command, PYTHONPATH="", XDG_CACHE_HOME=str(tmp_path / "cache"))
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    programs = tmp_path / "venv/bin"
    do(sys.executable, "-m", "venv", "venv")
    if source == "wheel":
        (archive,) = PROJECT.glob("target/skewscope-*.tar.gz")
        do(programs / "pip", "wheel", "--no-index", f"--config-settings=archive={archive}", PROJECT)
        do(programs / "pip", "install", "--no-index", *tmp_path.glob("*.whl"))
    else:
        do(programs / "pip", "install", "--no-index", f"git+file://{PROJECT}")

    result = launch(tmp_path, JOBS / "crash.py", python=programs / "python", PYTHONPATH=ONLY_PYSPARK)
    assert result.returncode == 1
    assert "KeyError: 'no such customer'" in result.stderr.splitlines()
    assert_names_the_line_and_the_crash(tmp_path)
    printed = " ".join(do(programs / "skewscope", "report", *tmp_path.glob("reports/*/*.json")).split())
    assert "The driver failed: KeyError: 'no such customer'" in printed

    do(programs / "pip", "uninstall", "--yes", "skewscope")
    assert list(tmp_path.glob("venv/lib/*/site-packages/skewscope*")) == []


@long
def test_spark_submit_needs_only_the_jar_and_one_call(tmp_path: Path) -> None:
    shutil.copytree(JOBS / "shop", tmp_path / "shop")
    (tmp_path / "job.py").write_text("import skewscope\nskewscope.attach()\n" + (JOBS / "crash.py").read_text())
    options = os.environ["PYSPARK_SUBMIT_ARGS"].rpartition(" ")[0]
    submit = f'"$SPARK_HOME/bin/spark-submit" {options} --conf "spark.skewscope.dir=$PWD/reports" --py-files "$0" job.py'
    assert run(tmp_path, "bash", "-c", submit, AGENT_JAR, PYTHONPATH="").returncode == 1
    assert_names_the_line_and_the_crash(tmp_path)


@long
@pytest.mark.parametrize("ours", ["", ", io.skewscope.SkewListener"])
def test_the_jobs_own_settings_are_kept_and_the_agent_runs_once(tmp_path: Path, ours: str) -> None:
    listeners = "org.apache.spark.scheduler.StatsReportListener" + ours
    jar = AGENT_JAR if ours else PROJECT / "workload/target/skewscope-workload.jar"
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/spark-defaults.conf").write_text(f"spark.extraListeners {listeners}\n")
    (tmp_path / "job.py").write_text(
        f"import os\nos.environ['PYSPARK_SUBMIT_ARGS'] = '--jars {jar} ' + os.environ['PYSPARK_SUBMIT_ARGS']\n"
        + COUNT.replace("builder", "builder.config('spark.sql.extensions', 'my.Extension')")
        + "for key in ('extraListeners', 'jars', 'sql.extensions'): print(spark.conf.get('spark.' + key))"
    )
    result = launch(tmp_path, "job.py", SPARK_CONF_DIR=str(tmp_path / "conf"))
    count, all_listeners, jars, extensions = result.stdout.splitlines()
    assert (count, Path(jars).name, extensions) == ("7", jar.name, "my.Extension")
    assert all_listeners == (listeners if ours else listeners + ",io.skewscope.SkewListener")
    assert stored(tmp_path)["application"]["state"] == "succeeded"
    assert stored(tmp_path)["totals"]["queries"] == 1


def test_a_missing_java_is_named(tmp_path: Path) -> None:
    (tmp_path / "job.py").write_text(COUNT)
    result = launch(tmp_path, "job.py", JAVA_HOME=str(tmp_path))
    assert result.returncode == 1
    assert said(result.stderr) == [
        "Skewscope: there is no Java in JAVA_HOME or on the PATH. Install Java 17 or later, which PySpark needs too."
    ]


@long
@pytest.mark.parametrize(
    ("lost", "words"),
    [("io/", "is missing or damaged"), ("io/skewscope/agent/Agent.class", "it could not start"), ("io/skewscope/core/", "")],
)
def test_a_job_runs_on_without_a_broken_agent(tmp_path: Path, lost: str, words: str) -> None:
    with zipfile.ZipFile(AGENT_JAR) as whole, zipfile.ZipFile(tmp_path / "broken.jar", "w") as broken:
        for name in whole.namelist():
            if not name.startswith(lost):
                broken.writestr(name, whole.read(name))
    (tmp_path / "job.py").write_text(COUNT)
    result = launch(tmp_path, "job.py", PYTHONPATH=f"{tmp_path}/broken.jar{os.pathsep}{ONLY_PYSPARK}")
    assert (result.returncode, result.stdout) == (0, "7\n")
    (line,) = [line for line in result.stderr.splitlines() if "Skewscope" in line]
    assert words in line
    assert line.endswith("The job runs on without it.")


@long
def test_a_job_runs_on_without_lines_if_pyspark_has_changed(tmp_path: Path) -> None:
    (tmp_path / "job.py").write_text("import pyspark.sql\ndel pyspark.sql.GroupedData\n" + COUNT)
    result = launch(tmp_path, "job.py")
    assert (result.returncode, result.stdout) == (0, "7\n")
    (line,) = said(result.stderr)
    assert "runs on without its lines" in line
    assert stored(tmp_path)["application"]["state"] == "succeeded"
