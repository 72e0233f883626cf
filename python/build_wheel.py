"""Pip's build backend. A wheel is the Python package with the release archive inside it, so Maven builds nearly all of it."""

from __future__ import annotations

import base64
import hashlib
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

PROJECT = Path(__file__).resolve().parents[1]
POM = ElementTree.parse(PROJECT / "pom.xml")
NAME = f"skewscope-{POM.findtext('{*}version')}"

METADATA = f"""\
Metadata-Version: 2.1
Name: skewscope
Version: {POM.findtext("{*}version")}
Summary: {POM.findtext("{*}description")}
License: Apache-2.0
Requires-Python: >=3.8
Classifier: Typing :: Typed
"""


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None) -> str:
    """With the setting `archive`, it takes that release archive and runs no Maven."""
    sources = PROJECT / "python" / "src"
    files = {path.relative_to(sources).as_posix(): path.read_bytes() for path in sources.glob("skewscope/*.*") if path.is_file()}
    with tarfile.open((config_settings or {}).get("archive") or _build_archive()) as archive:
        for member in archive:
            content = archive.extractfile(member)
            if content is not None:
                files["skewscope/home/" + member.name.partition("/")[2]] = content.read()
    about = {
        "METADATA": METADATA.encode(),
        "WHEEL": b"Wheel-Version: 1.0\nGenerator: skewscope\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": b"[console_scripts]\nskewscope = skewscope._command:main\n",
        "LICENSE": files["skewscope/home/LICENSE"],
        "NOTICE": files["skewscope/home/NOTICE"],
    }
    entries = sorted(files.items()) + [(f"{NAME}.dist-info/{name}", content) for name, content in about.items()]
    record = f"{NAME}.dist-info/RECORD"
    entries.append((record, "".join([*(_row(*entry) for entry in entries), f"{record},,\n"]).encode()))

    wheel = f"{NAME}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel), "w") as out:
        for name, data in entries:
            # ZipInfo's own date is a fixed one, so two builds give the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            out.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    """The last commit."""
    sdist = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    about = f"--add-virtual-file={NAME}/PKG-INFO:{METADATA}"
    subprocess.run(["git", "archive", f"--prefix={NAME}/", about, f"--output={sdist}", "HEAD"], cwd=PROJECT, check=True)
    return sdist.name


def _row(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def _build_archive() -> Path:
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit("Building Skewscope from its source needs Maven and a JDK (17 or later). A wheel needs neither.")
    subprocess.run([maven, "-B", "-q", "-pl", "src/assembly", "-am", "-Dmaven.test.skip", "package"], cwd=PROJECT, check=True)
    return PROJECT / "target" / f"{NAME}.tar.gz"
