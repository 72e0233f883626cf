"""The skewscope command of a wheel, which starts that of the release archive."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys

from ._agent import HOME


def main() -> None:
    bash = shutil.which("bash")
    if bash is None:
        print("skewscope: the command needs Bash on the PATH.", file=sys.stderr)
        sys.exit(2)
    # Pip would not remove what the command left in its own folder.
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    os.environ.setdefault("SKEWSCOPE_CACHE_DIR", os.path.join(cache, "skewscope"))
    # For logs on a Hadoop file system.
    pyspark = importlib.util.find_spec("pyspark")
    if pyspark and pyspark.origin and "HADOOP_HOME" not in os.environ and shutil.which("hadoop") is None:
        os.environ.setdefault("SPARK_HOME", os.path.dirname(pyspark.origin))
    os.execv(bash, [bash, str(HOME / "skewscope"), *sys.argv[1:]])
