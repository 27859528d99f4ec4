"""Installs the Python package from source, and runs the main job. Each function is one test.

Usage: pip_routes.py TEST
"""

import shutil
import sys
import tempfile
from pathlib import Path

from commands import ROOT, expect, run
from hosts import HEATER
from packages import build_apart, repository

UNOPTIMISED = "--config-settings=cmake.define.CUESIM_CARGO_PROFILE=dev"


def install(folder: Path, python: str | Path, *source: str | Path) -> Path:
    """Has pip install into a new environment, and gives its `bin`."""
    programs = folder / "venv/bin"
    run([python, "-m", "venv", programs.parent])
    run([programs / "pip", "install", "--no-compile", *source], folder)
    return programs


def check_main_job(folder: Path, python: Path, command: Path) -> None:
    example = Path(shutil.copytree(HEATER, Path(tempfile.mkdtemp(dir=folder), "heater")))
    printed = run([python, "heater.py"], example)
    expect(printed == (HEATER / "expected.txt").read_text("utf-8"), f"heater.py printed {printed}")
    run([command, "plan", "orbit.scn", "-o", "plan.csv"], example)
    run([command, "check", "orbit.scn", "plan.csv"], example)
    run([command, "export", "orbit.scn", "--plan", "plan.csv", "-o", "orbit.fmu"], example)


def check_install(folder: Path, *source: str | Path) -> None:
    programs = install(folder, sys.executable, *source)
    check_main_job(folder, programs / "python", programs / "cuesim")


def installs_from_the_checkout(folder: Path) -> None:
    check_install(folder, UNOPTIMISED, ROOT)


def installs_from_git(folder: Path) -> None:
    check_install(folder, UNOPTIMISED, f"git+{repository(folder)}")


if __name__ == "__main__":
    build_apart()
    with tempfile.TemporaryDirectory() as scratch:
        globals()[sys.argv[1]](Path(scratch))
