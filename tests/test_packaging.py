import os
import shutil
import subprocess
import sys
import zipfile

from tests.support.pages import article
from tests.support.runner import ROOT, read_lines

PACKAGES = ("crawler", "pipelines", "spiders")


def test_the_wheel_is_whole_and_its_command_captures_from_any_folder(site, tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as files:
        assert wanted <= set(files.namelist())

    install = ["install", "--no-deps", "--no-index", "--target", installed, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    site["/post"] = article("installed")
    command = [installed / "bin" / "winnow", "capture", site.url("/post"), "-o", "out.jsonl"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed)}, check=True)
    assert [record["title"] for record in read_lines(tmp_path / "out.jsonl")] == ["Notes on installed"]
