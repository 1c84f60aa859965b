import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from examples import blocks, run_block
from helpers import ROOT

CODE = ("semrep", "configs", "experiments", "stimuli")
only_in_ci = pytest.mark.skipif(
    not os.environ.get("CI"), reason="a clean install is slow: set CI=1"
)


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_project(folder):
    for name in CODE:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "Makefile"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_the_wheel_is_whole_and_runs_a_users_study(tmp_path):
    source = copy_of_the_project(tmp_path / "source")
    files = [
        path.relative_to(source)
        for name in CODE
        for path in (source / name).rglob("*")
        if path.is_file()
    ]
    run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", source)
    (wheel,) = Path("dist").iterdir()
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"semrep/{path.as_posix().removeprefix('semrep/')}" for path in files}

    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", wheel)
    from_the_wheel = {"PYTHONPATH": str(tmp_path / "site")}
    check = f"import semrep.configs; assert semrep.configs.__file__.startswith({str(tmp_path)!r})"
    run_block("python", {}, check, **from_the_wheel)
    for block in blocks(ROOT / "docs/own-study.md"):
        run_block(*block, **from_the_wheel)
    assert "typical_is_closer" in Path("typicality/claims.csv").read_text()


@only_in_ci
@pytest.mark.parametrize("way", ["make", "pip"])
def test_the_readmes_ways_to_install(way, tmp_path, monkeypatch):
    monkeypatch.delenv("SEMREP_MIRROR", raising=False)
    monkeypatch.chdir(copy_of_the_project(tmp_path / "clone"))
    (text,) = (
        text for _, marks, text in blocks(ROOT / "README.md") if marks.get("installs") == way
    )
    # `make test` is what runs this.
    run_block("sh", {}, "\n".join(line for line in text.splitlines() if "make test" not in line))
    assert len(list(Path("results").glob("*/report.html"))) == 1


@only_in_ci
def test_an_install_from_a_git_url_runs_anywhere(tmp_path):
    source = copy_of_the_project(tmp_path / "source")
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (["init"], ["add", "."], ["commit", "--message", "Test"]):
        run(*git, *step)
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", f"git+{source.as_uri()}")
    shutil.rmtree(source)
    assert "report.html" in run("env/bin/semrep", "run", "experiment=singer_causal,shelton_martin")
